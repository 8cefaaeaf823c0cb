#include "engine/outbox.h"

#include <algorithm>
#include <ranges>

namespace dbparallel {
namespace {

constexpr std::size_t kMaxOutboxBytes = std::size_t{8} << 20;
/// An exchange takes no further write once it has this much.
constexpr std::size_t kMaxExchangeBytes = std::size_t{2} << 20;

}  // namespace

template <typename Kind, typename Predicate>
bool Outbox::ungather(Predicate matches) {
  const std::size_t removed = std::erase_if(gathered_, [&](const Write& write) {
    return std::holds_alternative<Kind>(write) && matches(std::get<Kind>(write));
  });
  bytes_ -= sizeof(Write) * removed;
  return removed > 0;
}

void Outbox::add(Write write) {
  // An exchange may show a task only once, and hides before it shows.
  if (auto* hide = std::get_if<HideRunning>(&write)) {
    if (ungather<ShowRunning>([&](const auto& shown) { return shown.row.key == hide->key; }))
      hide->plain_session.reset();
  } else if (const auto* show = std::get_if<ShowRunning>(&write)) {
    const RunningTask& row = show->row;
    ungather<ShowRunning>([&](const auto& shown) { return shown.row.key == row.key; });
    // A task that goes on with its next slice keeps its row, which saves an exchange.
    const auto is_same = [&](const auto& hidden) {
      return hidden.key == row.key && hidden.plain_session == row.server_session;
    };
    if (!show->held_run && !row.marked && !row.progress_done && ungather<HideRunning>(is_same)) return;
  }
  bytes_ += bytes_of(write);
  gathered_.push_back(std::move(write));
}

bool Outbox::withdraw(const std::function<bool(const Write&)>& matches) {
  const auto take = [&](const Write& write) {
    if (!matches(write)) return false;
    bytes_ -= bytes_of(write);
    return true;
  };
  return std::erase_if(gathered_, take) + std::erase_if(sealed_, take) + rejected_.withdraw(matches) > 0;
}

TimePoint Outbox::next_due() const {
  return gathered_.empty() && sealed_.empty() ? rejected_.next_due() : TimePoint::min();
}

bool Outbox::is_full() const { return bytes_ > kMaxOutboxBytes; }

bool Outbox::holds_work() const {
  const auto is_work = [](const Write& write) { return std::holds_alternative<SaveOutcome>(write); };
  return std::ranges::any_of(gathered_, is_work) || std::ranges::any_of(sealed_, is_work) ||
         rejected_.any_of(is_work);
}

bool Outbox::send(ExchangeRequest& request, TimePoint now) {
  // Retries take turns with the other writes.
  const bool others_wait = !gathered_.empty() || !sealed_.empty();
  was_retry_ = now >= rejected_.next_due() && !(was_retry_ && others_wait);
  Sent& sent = sent_.emplace(Sent{.is_retry = was_retry_});
  if (sent.is_retry) {
    sent.writes.push_back(rejected_.take_next());
  } else {
    if (sealed_.empty()) seal();
    const std::size_t count = std::min(sealed_.size(), searching_.value_or(sealed_.size()));
    for (std::size_t bytes = 0; sent.writes.size() < count && bytes < kMaxExchangeBytes;
         sealed_.pop_front()) {
      bytes += bytes_of(sealed_.front());
      bytes_ -= bytes_of(sealed_.front());
      sent.writes.push_back(std::move(sealed_.front()));
    }
  }
  for (const Write& write : sent.writes) add_to_request(write, request);
  return !sent.is_retry && !searching_;
}

std::vector<Write> Outbox::confirm() {
  Sent sent = std::exchange(sent_, std::nullopt).value();
  rejected_.note_passed(sent.is_retry);
  if (!sent.is_retry) {
    was_rejected_ = false;
    searching_ = searching_ && !sealed_.empty() ? std::optional(*searching_ * 2) : std::nullopt;
  }
  return std::move(sent.writes);
}

Write* Outbox::reject(const Error& error, TimePoint now) {
  Sent sent = std::exchange(sent_, std::nullopt).value();
  if (sent.is_retry) return rejected_.note_rejected(std::move(sent.writes.front()), error, now);
  if (searching_ && sent.writes.size() == 1) {
    set_aside(std::move(sent.writes.front()), error, now);
  } else {
    if (std::exchange(was_rejected_, true)) searching_ = std::max<std::size_t>(1, sent.writes.size() / 2);
    for (Write& write : std::views::reverse(sent.writes)) {
      bytes_ += bytes_of(write);
      sealed_.push_front(std::move(write));
    }
  }
  if (sealed_.empty()) searching_.reset();
  return nullptr;
}

void Outbox::seal() {
  std::vector<Write*> order;
  order.reserve(gathered_.size());
  for (Write& write : gathered_) order.push_back(&write);
  std::ranges::stable_sort(order, {}, &Write::index);
  for (Write* write : order) {
    if (rejected_.holds(job_of(*write))) {
      bytes_ -= bytes_of(*write);
      rejected_.queue_behind(std::move(*write));
    } else {
      sealed_.push_back(std::move(*write));
    }
  }
  gathered_.clear();
}

void Outbox::set_aside(Write write, const Error& error, TimePoint now) {
  if (is_repeated(write)) return;
  const JobId job = job_of(write);
  rejected_.add(std::move(write), error, now);
  if (!rejected_.holds(job)) return;
  for (Write& later : std::exchange(sealed_, {})) {
    if (job_of(later) == job) {
      bytes_ -= bytes_of(later);
      rejected_.queue_behind(std::move(later));
    } else {
      sealed_.push_back(std::move(later));
    }
  }
}

}  // namespace dbparallel
