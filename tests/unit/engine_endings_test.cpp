#include "unit/engine_bench.h"

namespace dbparallel {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Endings : testing::Test, EngineBench {
  JobId submit_with_callbacks(const memory::JobSpec& spec, std::size_t tasks) {
    const JobId job = database.create_job(spec);
    for (const memory::TaskSpec& task : plain_tasks(tasks)) database.add_task(job, task);
    database.add_callback(job, kSuccessCallback, {});
    database.add_callback(job, kFailCallback, {});
    database.start(job);
    settle();
    return job;
  }
};

TEST_F(Endings, AJobWithNoTasksSucceeds) { EXPECT_EQ(state_of(submit({}, {})), JobState::RanToCompletion); }

TEST_F(Endings, TheSuccessCallbackFollowsTheLastTaskAndTheEndIsFlushed) {
  const JobId job = submit_with_callbacks({}, 2);
  succeed();
  EXPECT_THAT(running_tasks(), ElementsAre(2));
  succeed();
  EXPECT_THAT(running_tasks(), ElementsAre(kSuccessCallback));
  EXPECT_FALSE(last_change.durable);
  succeed();
  EXPECT_EQ(state_of(job), JobState::RanToCompletion);
  EXPECT_TRUE(last_change.durable);
}

TEST_F(Endings, AfterAFailureTheOtherTasksRunAndThenOnlyTheFailCallback) {
  const JobId job = submit_with_callbacks({.degree = 1}, 2);
  fail();
  EXPECT_EQ(succeed().task, 2);
  EXPECT_EQ(succeed().task, kFailCallback);
  EXPECT_EQ(state_of(job), JobState::FaultedCompletion);
}

TEST_F(Endings, StopOnFailLetsRunningTasksEndAndStartsNoMore) {
  submit_with_callbacks({.degree = 2, .stop_on_fail = true}, 5);
  fail();
  EXPECT_EQ(succeed().task, 2);
  EXPECT_THAT(running_tasks(), ElementsAre(kFailCallback));
}

TEST_F(Endings, RetriesBackOffAndRunOut) {
  const JobId job = submit({.retries = 2}, plain_tasks(1));
  for (const Duration pause : {250ms, 500ms}) {
    fail();
    pass(pause - 1ms);
    EXPECT_THAT(runs, IsEmpty());
    pass(pause / 2);
  }
  EXPECT_EQ(fail().attempt, 3);
  EXPECT_EQ(state_of(job), JobState::FaultedCompletion);
}

TEST_F(Endings, ADeadlockVictimIsRetriedUnaskedAndASyntaxErrorNever) {
  submit({}, plain_tasks(1));
  fail(TaskError::Kind::Transient);
  pass(100ms);
  EXPECT_EQ(succeed().attempt, 2);

  const JobId job = submit({.retries = 5}, plain_tasks(1));
  fail(TaskError::Kind::Permanent);
  EXPECT_EQ(state_of(job), JobState::FaultedCompletion);
}

TEST_F(Endings, ATaskIsTimedOutAndItsResourceFreedOnlyOnceItsSessionIsGone) {
  const JobId job = submit({.timeout = 1s}, {{.resources = {"table"}}, {.resources = {"table"}}});
  pass(999ms);
  EXPECT_THAT(ending, IsEmpty());
  pass(5s);
  EXPECT_EQ(end_of(job, 1), std::nullopt);
  EXPECT_THAT(runs, IsEmpty());
  tell(ending.at(0), SessionGone{});
  EXPECT_EQ(end_of(job, 1), TaskEnd::TimedOut);
  EXPECT_THAT(running_tasks(), ElementsAre(2));
}

TEST_F(Endings, ACommitThatWinsTheRaceWithItsTimeoutIsASuccess) {
  const JobId job = submit({.timeout = 1s}, plain_tasks(1));
  pass(1s);
  database.tables().record({.key = {job, 1}, .end = TaskEnd::Succeeded});
  tell(ending.at(0), SessionGone{});
  EXPECT_EQ(state_of(job), JobState::RanToCompletion);
}

TEST_F(Endings, ACancelStopsTheTasksAndRunsNoCallback) {
  const JobId job = submit_with_callbacks({.degree = 1}, 2);
  database.cancel(job);
  settle();
  EXPECT_EQ(state_of(job), JobState::Running);
  tell(ending.at(0), SessionGone{});
  EXPECT_EQ(state_of(job), JobState::Canceled);
  EXPECT_THAT(runs, IsEmpty());
}

TEST_F(Endings, AfterATakeoverAPlainTaskRunsAgainAndAMarkedOneDoesNot) {
  const JobId job = submit({}, {{}, {.traits = {.needs_mark = true}}});
  take_over();
  EXPECT_THAT(running_tasks(), ElementsAre(1));
  EXPECT_EQ(end_of(job, 2), TaskEnd::Interrupted);
}

TEST_F(Endings, AJobCanceledWhileNoPumpRanStillSettlesItsMarkedTask) {
  const JobId job = submit({}, {{.traits = {.needs_mark = true}}});
  database.cancel(job);
  take_over();
  EXPECT_EQ(state_of(job), JobState::Canceled);
  EXPECT_EQ(end_of(job, 1), TaskEnd::Interrupted);
}

TEST_F(Endings, ADrainStartsOnlyWhatARunningTaskWaitsFor) {
  submit({.degree = 1}, plain_tasks(2));
  engine->drain();
  const JobId child = submit({}, plain_tasks(1));
  submit({}, plain_tasks(1));
  WaitGraph graph{.job_waits = {{static_cast<std::int64_t>(runs.at(0).session), child}}};
  database.tables().read_waits = [&] { return graph; };
  pass(1s);
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(succeed(1).job, child);
  EXPECT_FALSE(engine->is_drained());
  succeed();
  EXPECT_TRUE(engine->is_drained());
}

TEST_F(Endings, AJobWhoseCallerTheStoreHasSeenEndIsCanceledAtOnce) {
  const JobId job = database.create_job({});
  database.tables().jobs.at(job).header.caller = JobHeader::kCallerGone;
  database.add_task(job, plain_tasks(1).front());
  database.start(job);
  settle();
  EXPECT_EQ(std::pair(state_of(job), runs.size()), std::pair(JobState::Canceled, std::size_t{0}));
}

}  // namespace
}  // namespace dbparallel
