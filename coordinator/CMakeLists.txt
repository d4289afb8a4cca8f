hotgrid_embed_sql(store/*.sql)
hotgrid_library(hotgrid_store FOLDERS store USES hotgrid_profile ${SQLITECPP} SQLite::SQLite3)

hotgrid_library(hotgrid_cli FOLDERS cli USES hotgrid_exchange hotgrid_store nlohmann_json::nlohmann_json)
add_executable(hotgrid cli/main.cc)
target_link_libraries(hotgrid PRIVATE hotgrid_cli CLI11::CLI11)
hotgrid_configure(hotgrid)
# It only parses flags, and optimising CLI11 would triple its compile time.
target_compile_options(hotgrid PRIVATE -O0)
hotgrid_library(hotgrid_analysis FOLDERS analysis USES hotgrid_profile Boost::boost)
hotgrid_library(hotgrid_exchange FOLDERS exchange USES hotgrid_analysis)
