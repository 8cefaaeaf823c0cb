#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "engine/rejected_writes.h"

namespace dbparallel {

/// The writes that the store has yet to confirm. It gathers the next exchange while the last one is under
/// way. A rejected exchange is sent again, then in halves, until the write at fault is found and set aside.
class Outbox {
 public:
  void add(Write write);
  /// Removes the matching writes that are not under way. Returns whether there was one.
  bool withdraw(const std::function<bool(const Write&)>& matches);

  [[nodiscard]] bool is_under_way() const { return sent_.has_value(); }
  /// Whether the next exchange will carry all that is added until then.
  [[nodiscard]] bool is_open() const { return sealed_.empty() && !searching_; }
  /// When a write is next due: at once, later, or at the end of time.
  [[nodiscard]] TimePoint next_due() const;
  [[nodiscard]] bool is_empty() const { return !is_under_way() && next_due() == TimePoint::max(); }
  /// No task should start until the store has caught up.
  [[nodiscard]] bool is_full() const;
  /// Whether it holds an outcome or another write that would be lost with the term.
  [[nodiscard]] bool holds_work() const;
  [[nodiscard]] const RejectedWrites& rejected() const { return rejected_; }

  /// Begins an exchange. Returns whether it is an ordinary one, which may also take jobs from the inbox.
  bool send(ExchangeRequest& request, TimePoint now);
  /// Ends the exchange, and returns the writes that it has committed.
  std::vector<Write> confirm();
  /// Ends the exchange. Returns a write that the store keeps rejecting while it takes others, to be mended or
  /// withdrawn; or null.
  Write* reject(const Error& error, TimePoint now);

 private:
  struct Sent {
    std::vector<Write> writes;
    bool is_retry = false;
  };

  /// Removes the matching writes that the next exchange would carry. Returns whether there was one.
  template <typename Kind, typename Predicate>
  bool ungather(Predicate matches);
  void seal();
  void set_aside(Write write, const Error& error, TimePoint now);

  std::vector<Write> gathered_;
  /// In the store's order. All of them go before any that is gathered later.
  std::deque<Write> sealed_;
  std::optional<Sent> sent_;
  RejectedWrites rejected_;
  /// Of the gathered and the sealed writes.
  std::size_t bytes_ = 0;
  bool was_rejected_ = false;
  bool was_retry_ = false;
  /// While it searches for the write at fault: how many to send at once.
  std::optional<std::size_t> searching_;
};

}  // namespace dbparallel
