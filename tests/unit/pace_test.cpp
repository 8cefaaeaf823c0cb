#include <gmock/gmock.h>

#include <algorithm>

#include "unit/engine_bench.h"

namespace dbparallel {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::Le;

/// Runs slices that cost so much each and for each row, and returns what the last one took.
Duration run_slices(SliceSizer& sizer, int slices, Duration fixed, Duration per_row) {
  Duration elapsed{};
  for (int slice = 0; slice < slices; ++slice) {
    const auto [rows, time_limit] = sizer.next();
    elapsed = fixed + rows * per_row;
    sizer.learn({.overran = time_limit != Duration::zero() && elapsed > time_limit, .rows = rows}, elapsed);
  }
  return elapsed;
}

TEST(SliceSizer, ReachesItsTargetWithinAFewSlicesForQuickAndSlowRows) {
  for (const Duration per_row : {4us, 200us, 3000us}) {
    SliceSizer sizer;
    EXPECT_THAT(run_slices(sizer, 7, 2ms, per_row),
                AllOf(Ge(SliceSizer::kTarget * 3 / 4), Le(SliceSizer::kTarget)));
  }
}

TEST(SliceSizer, FollowsAChangeOfPaceBothWays) {
  SliceSizer sizer;
  run_slices(sizer, 10, 2ms, 4us);
  EXPECT_LE(run_slices(sizer, 4, 2ms, 2ms), SliceSizer::kTarget);
  EXPECT_GE(run_slices(sizer, 5, 2ms, 4us), SliceSizer::kTarget * 3 / 4);
}

TEST(SliceSizer, DoesNotMultiplyACostThatEachStatementHas) {
  SliceSizer sizer;
  run_slices(sizer, 10, 2ms, 4us);
  run_slices(sizer, 12, 2s, 4us);
  EXPECT_GT(sizer.cautious().next().rows, 100'000);
}

TEST(SliceSizer, RecoversFromAStallInItsFirstSlices) {
  SliceSizer sizer;
  run_slices(sizer, 2, 200ms, 200us);
  EXPECT_THAT(run_slices(sizer, 6, 2ms, 200us), AllOf(Ge(SliceSizer::kTarget / 2), Le(SliceSizer::kTarget)));
}

TEST(BackPressure, AWaiterNowAndThenIsNoQueue) {
  BackPressure pressure;
  for (int slice = 0; slice < 100; ++slice) {
    pressure.learn({.queued_sessions = slice % 4 == 0 ? 1 : 0}, {});
    ASSERT_EQ(pressure.share(), 1);
  }
  pressure.learn({.queued_sessions = 5}, {});
  EXPECT_EQ(pressure.cause(), BackPressure::Cause::QueuedSessions);
}

TEST(BackPressure, WaitsForAReplicaThatGainsAndNotForOneThatDoesNot) {
  BackPressure pressure;
  TimePoint now{};
  for (int second = 0; second < 20; ++second, now += 1s) {
    pressure.learn({.lagging_replicas = {{"slow", 1e8 - second * 1e6}, {"stuck", 1e9 + second}}}, now);
    ASSERT_EQ(pressure.cause(), BackPressure::Cause::ReplicaLag);
  }
  EXPECT_EQ(pressure.reason(), "holds back while replica slow lags");
  int held_seconds = 0;
  for (int second = 0; second < 600; ++second, now += 1s) {
    pressure.learn({.lagging_replicas = {{"stuck", 2e9 + second}}}, now);
    held_seconds += static_cast<int>(pressure.share() < 1);
  }
  EXPECT_THAT(held_seconds, AllOf(Ge(1), Le(40)));
}

/// A server whose cores are shared evenly among the tasks that run.
class SharedCores : public testing::Test, public EngineBench {
 protected:
  struct Usage {
    double seconds = 0;
    double mean_sessions = 0;
  };

  Usage run_to_end(JobId job, double cores, Duration task_time) {
    constexpr Duration kTick = 1ms;
    std::map<TaskId, double> worked;
    Usage usage;
    while (!has_ended(state_of(job))) {
      const auto sessions = static_cast<double>(runs.size());
      pass(kTick);
      usage.seconds += to_seconds(kTick);
      usage.mean_sessions += sessions * to_seconds(kTick);
      for (std::size_t place = runs.size(); place-- > 0;) {
        double& seconds = worked[runs[place].tasks.front()->key.task];
        seconds += to_seconds(kTick) * std::min(1.0, cores / std::max(1.0, sessions));
        if (seconds >= to_seconds(task_time) * 0.999) succeed(place);
      }
    }
    usage.mean_sessions /= usage.seconds;
    return usage;
  }
};

TEST_F(SharedCores, TasksThatComputeGetAboutASessionForEachCore) {
  const Usage usage = run_to_end(submit({}, plain_tasks(1000)), 2, 20ms);
  EXPECT_LT(usage.mean_sessions, 4);
  EXPECT_LT(usage.seconds, 1.05 * 1000 * 0.02 / 2);
}

TEST_F(SharedCores, TasksThatSleepGetTheCeilingAtOnceAndKeepIt) {
  const JobId job = submit({}, plain_tasks(640));
  EXPECT_EQ(runs.size(), 16);
  EXPECT_LT(run_to_end(job, 1000, 100ms).seconds, 1.06 * 640 * 0.1 / 16);
}

TEST_F(SharedCores, AJobsOwnDegreeIsUsedInFull) {
  EXPECT_GT(run_to_end(submit({.degree = 8}, plain_tasks(200)), 2, 20ms).mean_sessions, 7.5);
}

TEST_F(SharedCores, TasksThatBeginToWaitGetTheCeilingBack) {
  submit({}, plain_tasks(2000));
  while (runs.size() > 2) {
    pass(5ms);
    succeed();
  }
  pass(500ms);
  EXPECT_EQ(runs.size(), 16);
}

TEST_F(SharedCores, ADutyCycleSlowsAJobByItsShareAtAnyDegree) {
  for (const std::optional<int> degree : {std::optional(2), std::optional(16), std::optional<int>()}) {
    const JobId job = database.create_job({.degree = degree});
    database.tables().jobs.at(job).header.duty_cycle = 0.25;
    for (const memory::TaskSpec& task : plain_tasks(200)) database.add_task(job, task);
    database.start(job);
    settle();
    EXPECT_THAT(run_to_end(job, 2, 20ms).seconds, AllOf(Ge(7), Le(9)));
  }
}

}  // namespace
}  // namespace dbparallel
