hotgrid_library(hotgrid_host FOLDERS host USES hotgrid_common hotgrid_messages)

hotgrid_embed(profilers/*.jfc)
hotgrid_library(hotgrid_profilers FOLDERS profilers USES hotgrid_profile)
