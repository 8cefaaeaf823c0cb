#include "engine/caller_watch.h"

#include <fmt/format.h>

#include <algorithm>

namespace dbparallel {
namespace {

/// A waiter cannot be seen while it commits, and on a busy machine that can take a while.
constexpr Duration kGoneAfter = std::chrono::seconds(2);
constexpr int kGoneAfterMisses = 5;
/// Most jobs have ended by then.
constexpr Duration kFirstPoll = std::chrono::milliseconds(100);
constexpr std::size_t kMaxCanceledWaits = 10000;
constexpr const char* kCallerLeft = "the call of parallel that made it has ended";

void cancel_if_child(Job& job, JobId parent) {
  if (job.header().parent == parent)
    job.abandon(fmt::format("job {}, whose task made it, was canceled", parent));
}

}  // namespace

void CallerWatch::admit(Job& job, TimePoint now) {
  if (const auto wait = canceled_waits_.extract(job.id())) cancel_if_child(job, wait.mapped());
  if (const JobHeader& header = job.header(); header.caller == JobHeader::kCallerGone) {
    job.abandon(kCallerLeft);
  } else if (header.caller != 0) {
    callers_[job.id()] = {.session = header.caller, .last_seen = now, .is_unseen = header.overdue};
  }
}

bool CallerWatch::is_unseen(JobId job) const {
  const auto caller = callers_.find(job);
  return caller != callers_.end() && caller->second.is_unseen;
}

bool CallerWatch::needs_waits(TimePoint now) const {
  return std::ranges::any_of(callers_, [now](const auto& entry) {
    return entry.second.is_unseen || now - entry.second.last_seen >= kFirstPoll;
  });
}

bool CallerWatch::misses_a_caller() const {
  return std::ranges::any_of(
      callers_, [](const auto& entry) { return entry.second.is_unseen || entry.second.misses > 0; });
}

void CallerWatch::accept(const WaitGraph& graph, JobTable& jobs, TimePoint now) {
  for (auto& [id, caller] : callers_) ++caller.misses;
  for (const WaitGraph::JobWait& wait : graph.job_waits) {
    const auto entry = callers_.find(wait.job);
    if (entry == callers_.end() || entry->second.session != wait.session) continue;
    if (entry->second.is_unseen) jobs.find(wait.job)->reconsider();
    entry->second = {.session = wait.session, .last_seen = now};
  }
  std::erase_if(callers_, [&](const auto& entry) {
    const bool is_gone =
        entry.second.misses >= kGoneAfterMisses && now - entry.second.last_seen >= kGoneAfter;
    if (is_gone) jobs.find(entry.first)->abandon(kCallerLeft);
    return is_gone;
  });
}

void CallerWatch::note_session_gone(std::int64_t session, JobTable& jobs) {
  std::erase_if(callers_, [&](const auto& entry) {
    if (entry.second.session == session) jobs.find(entry.first)->abandon(kCallerLeft);
    return entry.second.session == session;
  });
}

void CallerWatch::note_canceled_wait(JobId parent, JobId awaited, JobTable& jobs) {
  if (const JobRef job = jobs.find(awaited)) {
    cancel_if_child(*job, parent);
    return;
  }
  // A job that has ended meanwhile never comes to claim its entry.
  if (canceled_waits_.size() == kMaxCanceledWaits) canceled_waits_.erase(canceled_waits_.begin());
  canceled_waits_[awaited] = parent;
}

}  // namespace dbparallel
