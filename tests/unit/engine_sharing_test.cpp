#include <map>

#include "unit/engine_bench.h"

namespace dbparallel {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Sharing : testing::Test, EngineBench {
  /// Ends this many runs, a tenth of a second apart, and counts them by job.
  std::map<JobId, int> serve(int count) {
    std::map<JobId, int> served;
    for (; count > 0; --count) {
      pass(100ms);
      ++served[succeed().job];
    }
    return served;
  }
};

TEST_F(Sharing, TheDegreeCapsAJobAndThePoolCapsAll) {
  database.configure("MAX_THREADS_IN_POOL", 3);
  submit({.degree = 2}, plain_tasks(9));
  EXPECT_THAT(running_tasks(), ElementsAre(1, 2));
  submit({}, plain_tasks(9));
  EXPECT_THAT(running_tasks(), ElementsAre(1, 2, 1));
}

TEST_F(Sharing, ASmallJobBehindALargeOneGetsTheNextFreeSession) {
  database.configure("MAX_THREADS_IN_POOL", 4);
  submit({}, plain_tasks(10000));
  const JobId small = submit({}, plain_tasks(1));
  succeed();
  EXPECT_EQ(runs.back().tasks.front()->key.job, small);
}

TEST_F(Sharing, APausedJobOfLongTextsLeavesAnotherItsBatches) {
  submit({.degree = 0}, {{.sql = std::string(std::size_t{9} << 20, ' ')}});
  submit({.degree = 1}, plain_tasks(100));
  succeed(0, true);
  EXPECT_GT(runs.at(0).tasks.size(), 1);
}

TEST_F(Sharing, APausedJobOfLongTextsLetsAnotherPassItsBlockedTask) {
  submit({.degree = 0}, {{.sql = std::string(std::size_t{9} << 20, ' ')}});
  submit({}, {{.resources = {"taken"}}});
  std::vector<memory::TaskSpec> tasks = plain_tasks(100);
  tasks.front().resources = {"taken"};
  submit({.degree = 1}, tasks);
  EXPECT_THAT(running_tasks(), ElementsAre(1, 2));
}

TEST_F(Sharing, JobsOfOnePriorityGetEqualShares) {
  database.configure("MAX_THREADS_IN_POOL", 4);
  for (int job = 0; job < 3; ++job) submit({}, plain_tasks(500));
  const std::map<JobId, int> served = serve(300);
  ASSERT_EQ(served.size(), 3);
  for (const auto& [job, count] : served) EXPECT_NEAR(count, 100, 5);
}

TEST_F(Sharing, AHigherPriorityGoesFirstAndStarvesNobody) {
  database.configure("MAX_THREADS_IN_POOL", 1);
  const JobId high = submit({.priority = 9}, plain_tasks(500));
  const JobId middle = submit({.priority = 5}, plain_tasks(500));
  const JobId low = submit({}, plain_tasks(500));
  std::map<JobId, int> served = serve(160);
  EXPECT_GE(served[high], 140);
  EXPECT_GE(served[middle], 5);
  EXPECT_GE(served[low], 5);
}

TEST_F(Sharing, ATaskTakesAllItsResourcesOrNoneAndDelaysNoOther) {
  submit({}, {{.resources = {"a"}}, {.resources = {"a", "b"}}, {.resources = {"b"}}});
  EXPECT_THAT(running_tasks(), ElementsAre(1, 3));
  succeed();
  EXPECT_THAT(running_tasks(), ElementsAre(3));
  succeed();
  EXPECT_THAT(running_tasks(), ElementsAre(2));
}

TEST_F(Sharing, AFullServerCostsNeitherTimeoutNorAttempts) {
  slow_to_open = true;
  const JobId job = submit({.timeout = 1s}, plain_tasks(1));
  for (int tries = 0; tries < 20; ++tries) {
    tell(opening.back(), SessionRefused{.temporary = true});
    pass(2s);
  }
  EXPECT_EQ(state_of(job), JobState::WaitingToRun);
  tell(opening.back(), opened(opening.back()));
  EXPECT_EQ(succeed().attempt, 1);
}

TEST_F(Sharing, ALimitThatIsLoweredWhileSessionsOpenHolds) {
  slow_to_open = true;
  const JobId job = submit({}, plain_tasks(4));
  submit({}, {{.resources = {"a"}}});
  database.alter(job, 1);
  database.set_resource("a", 0);
  settle();
  for (const SessionId session : std::exchange(opening, {})) tell(session, opened(session));
  ASSERT_EQ(runs.size(), 1);
  EXPECT_EQ(succeed().job, job);
}

TEST_F(Sharing, AClosedGateHoldsTheTasksAndIsAskedAgain) {
  const JobId job = submit({.degree = 0}, plain_tasks(1));
  database.alter(job, 1, {}, "a gate");
  settle();
  EXPECT_EQ(runs.at(0).mode, StartRun::Mode::Gate);
  end_run({.next = RunEnded::Next::GateClosed});
  EXPECT_THAT(runs, IsEmpty());
  pass(1s);
  EXPECT_EQ(database.job(job).note, "its gate is closed");
  end_run({.next = RunEnded::Next::GateOpen});
  EXPECT_EQ(runs.at(0).mode, StartRun::Mode::Plain);
}

/// Four idle sessions of another login fill the pool.
struct FullPool : Sharing {
  FullPool() {
    database.configure("MAX_THREADS_IN_POOL", 4);
    submit({}, plain_tasks(4));
    while (!runs.empty()) succeed();
    pass(1s);
    submit({.login = "newcomer"}, plain_tasks(1000));
    make_way();
  }

  void make_way() {
    for (const SessionId session : std::exchange(ending, {})) tell(session, SessionGone{});
  }
};

TEST_F(FullPool, ANewLoginWithSlowTasksSoonGetsAllSessions) {
  EXPECT_THAT(running_tasks(), ElementsAre(1));
  pass(100ms);
  make_way();
  EXPECT_THAT(running_tasks(), testing::UnorderedElementsAre(1, 2, 3, 4));
}

TEST_F(FullPool, ANewLoginWithQuickTasksTakesMoreSessionsOnlyIfTheyLast) {
  const auto work_for = [this](Duration time) {
    for (; time > 0ms && ending.empty(); time -= 10ms) {
      pass(10ms);
      end_run({.committed = 1, .batch_kind = BatchKind::Looped});
    }
  };
  work_for(400ms);
  EXPECT_THAT(ending, IsEmpty());
  work_for(200ms);
  EXPECT_EQ(ending.size(), 3);
}

TEST_F(Sharing, TheTasksBehindASlowOneInABatchGoToAnotherSession) {
  const JobId job = submit({.degree = 1}, plain_tasks(100));
  succeed(0, true);
  const StartRun batch = runs.at(0);
  ASSERT_GT(batch.tasks.size(), 3);
  tell(batch.session, BatchBegan{});
  database.tables().record({.key = {job, 2}, .end = TaskEnd::Succeeded});
  pass(200ms);
  database.alter(job, 2);
  settle();
  EXPECT_THAT(running_tasks(), ElementsAre(2, 4));
  EXPECT_TRUE(database.job(job).tasks.at(3).running);
}

TEST_F(Sharing, AStreamOfQuickJobsTakesFewSessionsHoweverLongItLasts) {
  submit({}, plain_tasks(1));
  succeed(0, true);
  int plain_runs = 0;
  for (int burst = 0; burst < 300; ++burst) {
    for (int job = 0; job < 40; ++job) {
      const JobId id = database.create_job({});
      database.add_task(id, {});
      database.start(id);
    }
    pass(9ms);
    ASSERT_LT(runs.size(), 20) << "in burst " << burst;
    pass(1ms);
    for (; !runs.empty(); succeed(0, true)) plain_runs += runs.front().mode == StartRun::Mode::Plain ? 1 : 0;
  }
  EXPECT_EQ(plain_runs, 3);
}

TEST_F(Sharing, SlowBatchesInARowSpreadASmallJobOverTwoSessionsAtMost) {
  const auto sessions_for_a_job = [&](Duration batch_time) {
    submit({}, plain_tasks(8));
    const std::size_t sessions = runs.size();
    pass(batch_time);
    while (!runs.empty()) succeed(0, true);
    return sessions;
  };
  for (int job = 0; job < 6; ++job) sessions_for_a_job(100us);
  for (int job = 0; job < 25; ++job) ASSERT_LE(sessions_for_a_job(2ms), 2);
  // Tasks that stay slow are spread again.
  for (int job = 0; job < 15; ++job) sessions_for_a_job(39ms);
  EXPECT_GE(sessions_for_a_job(39ms), 4);
}

}  // namespace
}  // namespace dbparallel
