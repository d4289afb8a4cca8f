#include "coordinator/results/store_summary.h"

#include <algorithm>
#include <set>

#include "common/text.h"
#include "coordinator/store/imports.h"

namespace hotgrid {
namespace {

// In the order of the matrix. Imported cells have no such order, so they are sorted, with JDK 8
// before 17.
std::vector<ProjectSummary> ProjectsOf(const Store& store) {
  std::vector<ProjectSummary> projects;
  for (const StoredCell& cell : CurrentCells(store)) {
    CellStatus status = StatusOf(store, cell);
    if (status.state == CellState::kUnplanned && cell.repeats.empty()) continue;
    auto project = std::ranges::find(projects, cell.name.project, &ProjectSummary::name);
    if (project == projects.end()) project = projects.insert(project, {cell.name.project});
    project->cells.push_back(SummariseCell(store, cell, std::move(status)));
  }
  const auto is_measured = [](const CellSummary& one) { return IsMeasured(one.cell); };
  for (ProjectSummary& project : projects) {
    if (std::ranges::any_of(project.cells, is_measured)) continue;
    std::ranges::stable_sort(project.cells, {}, [](const CellSummary& one) {
      return std::pair(one.cell.name.profiler, ParseNumber<int>(one.cell.name.jdk));
    });
  }
  return projects;
}

// The more cells a store has, the fewer frames each flame graph keeps.
size_t FlameFramesFor(const std::vector<ProjectSummary>& projects) {
  constexpr size_t kMostFrames = 20'000;
  constexpr size_t kFramesOfAllCells = 100'000;
  size_t cells = 1;
  for (const ProjectSummary& project : projects) cells += project.cells.size();
  return std::min(kMostFrames, kFramesOfAllCells / cells);
}

std::vector<PairDetails::MeanRanks> CommonMeanRanks(const analysis::Side& a,
                                                    const analysis::Side& b, size_t set) {
  const std::vector<double>& first = a.mean_ranks[set];
  const std::vector<double>& second = b.mean_ranks[set];
  std::vector<PairDetails::MeanRanks> common;
  for (uint32_t id = 0; id < first.size(); ++id) {
    const std::string& method = a.cell->methods[id];
    const std::optional<uint32_t> other = b.cell->methods.Find(method);
    if (first[id] > 0 && other && second[*other] > 0) {
      common.push_back({method, first[id], second[*other]});
    }
  }
  return common;
}

class StoreSummariser {
 public:
  StoreSummariser(const Store& store, const analysis::Settings& settings,
                  const DetailsReceiver& receiver)
      : store_(store), settings_(settings), receiver_(receiver) {}

  StoreSummary Summarise() {
    StoreSummary summary{ProjectsOf(store_)};
    flame_frames_ = FlameFramesFor(summary.projects);
    for (ProjectSummary& project : summary.projects) {
      summary.statistics.Append(SummariseProject(project));
    }
    summary.calibration = calibration::AccuraciesOf(store_);
    return summary;
  }

 private:
  struct LoadedCell {
    const StoredCell& stored;
    const analysis::Side& side;
    PooledStacks stacks;
    analysis::MainTests main_tests = {};
  };

  LoadedCell LoadStacks(const StoredCell& stored, const analysis::Side& side) {
    LoadedCell cell{stored, side, PooledStacks(frame_names_, stored.attribution)};
    if (!HasStacks(store_, stored.key)) {
      cell.stacks.AddLists(*side.cell);
      return cell;
    }
    for (const StoredRepeat& repeat : ReadRepeats(store_, stored.key)) {
      const Profile profile = ReadProfile(store_, repeat.key).value();
      cell.stacks.Add(profile);
      if (side.cell->outcomes.run.size() > 1) cell.main_tests.Add(profile, stored.attribution);
    }
    return cell;
  }

  Statistics SummariseProject(ProjectSummary& project) {
    std::vector<StoredCell> with_lists;
    for (const CellSummary& summary : project.cells) {
      if (HasLists(summary.cell)) with_lists.push_back(summary.cell);
    }
    const size_t count = with_lists.size();
    project.possible_pairs = count == 0 ? 0 : count * (count - 1) / 2;
    const std::vector<CellPair> pairs = PairsToAnalyse(with_lists);
    AnalysedProject analysed = AnalyseProject(store_, with_lists, pairs, settings_);

    std::vector<LoadedCell> cells;
    for (CellSummary& summary : project.cells) {
      if (!HasLists(summary.cell)) {
        receiver_.on_cell(summary, nullptr);
        continue;
      }
      const size_t i = cells.size();
      cells.push_back(LoadStacks(summary.cell, analysed.sides[i]));
      CellDetails details =
          AnalyseCell(analysed.sides[i], analysed.statistics.cells[i].consistency, cells[i].stacks,
                      settings_.persistence, flame_frames_, summary);
      details.calls = CountedCalls::Of(store_, summary.cell);
      details.main_tests = std::move(cells[i].main_tests);
      receiver_.on_cell(summary, &details);
    }
    for (size_t i = 0; i < std::min(pairs.size(), MostDetailedPairs(count)); ++i) {
      project.pairs.push_back(ComparePair(cells[pairs[i].first], cells[pairs[i].second],
                                          analysed.statistics.pairs[i].agreement));
    }
    CompareWithBaseline(cells, project);
    receiver_.on_project(project, analysed.statistics);
    return std::move(analysed.statistics);
  }

  // Pairs each cell of a version with the same cell of its baseline.
  void CompareWithBaseline(const std::vector<LoadedCell>& cells, ProjectSummary& project) {
    for (const LoadedCell& second : cells) {
      if (second.stored.baseline.empty()) continue;
      CellName name = second.stored.name;
      name.project = second.stored.baseline;
      const std::optional<StoredCell> stored = FindCurrentCell(store_, name.Text());
      if (!stored || !HasLists(*stored)) continue;
      const analysis::Cell lists = LoadCell(store_, *stored);
      const analysis::Side side(lists);
      project.against_baseline.push_back(
          ComparePair(LoadStacks(*stored, side), second,
                      AgreementOf(side, second.side, settings_.persistence)));
    }
  }

  PairSummary ComparePair(const LoadedCell& first, const LoadedCell& second,
                          const analysis::Agreement& agreement) const {
    const analysis::Cell& a = *first.side.cell;
    const analysis::Cell& b = *second.side.cell;
    PairDetails details{
        .agreement = agreement,
        .changes = ListChangesOf(a, b, settings_.persistence),
        .caveats = CaveatsOf(a, b),
        .scores = CompareScoresAndTimes({store_, first.stored}, {store_, second.stored}),
        .calls = CallChangesOf({store_, first.stored}, {store_, second.stored}),
        // A cell is in several pairs, so each pair gets fewer frames.
        .flames = DifferentialFlamesOf({a, first.stacks}, {b, second.stacks}, flame_frames_ / 4)};
    for (size_t set = 0; set < details.mean_ranks.size(); ++set) {
      details.mean_ranks[set] = CommonMeanRanks(first.side, second.side, set);
    }
    PairSummary summary = SummarisePair(first.stored.name, second.stored.name,
                                        /*is_imported=*/!IsMeasured(a.kind) && !IsMeasured(b.kind),
                                        agreement, details.changes, details.caveats);
    receiver_.on_pair(summary, details);
    return summary;
  }

  const Store& store_;
  const analysis::Settings& settings_;
  const DetailsReceiver& receiver_;
  size_t flame_frames_ = 0;
  analysis::Names frame_names_;
};

}  // namespace

StoreSummary SummariseStore(const Store& store, const analysis::Settings& settings,
                            const DetailsReceiver& receiver) {
  return StoreSummariser(store, settings, receiver).Summarise();
}

}  // namespace hotgrid
