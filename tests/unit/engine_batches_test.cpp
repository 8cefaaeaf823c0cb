#include "unit/engine_bench.h"

namespace dbparallel {
namespace {

struct Batches : testing::Test, EngineBench {
  /// How many sessions a small job takes, after batches that each took 4 ms, of which a task took so much.
  std::size_t sessions_after(Duration server_time_of_task) {
    submit({.degree = 1}, plain_tasks(40));
    succeed(0, true);
    while (!runs.empty()) {
      const std::size_t tasks = runs.front().tasks.size();
      pass(4ms);
      end_run({.committed = tasks, .server_time = server_time_of_task * static_cast<Duration::rep>(tasks)});
    }
    submit({}, plain_tasks(8));
    return runs.size();
  }
};

TEST_F(Batches, TasksThatAreQuickInTheServerStayTogetherThoughTheRoundTripIsSlow) {
  EXPECT_EQ(sessions_after(60us), 2);
}

TEST_F(Batches, SlowerTasksAreSpreadOut) { EXPECT_EQ(sessions_after(1500us), 8); }

}  // namespace
}  // namespace dbparallel
