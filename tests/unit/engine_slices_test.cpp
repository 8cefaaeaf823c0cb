#include "unit/engine_bench.h"

namespace dbparallel {
namespace {

using testing::ElementsAre;

struct Slices : testing::Test, EngineBench {
  void submit_loop(int degree, std::size_t tasks) {
    submit({.degree = degree}, std::vector<memory::TaskSpec>(tasks, {.traits = {.is_sliced = true}}));
  }

  void end_slice() { end_run({.next = RunEnded::Next::Unfinished, .slice = SliceReport{.rows = 1}}); }
};

TEST_F(Slices, ATaskGoesOnWhileManyWaitAndNeedsNoWriteForThat) {
  submit_loop(2, 10);
  std::size_t writes = 0;
  rejection_of = [&](const ExchangeRequest& request) {
    writes += request.running.size() + request.no_longer_running.size();
    return std::nullopt;
  };
  for (int slice = 0; slice < 6; ++slice) end_slice();
  EXPECT_THAT(running_tasks(), ElementsAre(1, 2));
  EXPECT_EQ(writes, 0);
  succeed();
  EXPECT_EQ(writes, 2);
}

TEST_F(Slices, TheLastFewTasksTakeTurns) {
  submit_loop(2, 3);
  end_slice();
  EXPECT_THAT(running_tasks(), ElementsAre(2, 3));
  end_slice();
  EXPECT_THAT(running_tasks(), ElementsAre(3, 1));
}

TEST_F(Slices, AtADegreeOfOneEachTaskEndsBeforeTheNextBegins) {
  submit_loop(1, 2);
  end_slice();
  EXPECT_THAT(running_tasks(), ElementsAre(1));
}

}  // namespace
}  // namespace dbparallel
