#pragma once

#include <span>

#include "script/postgres/footprint.h"
#include "script/postgres/head.h"

namespace dbparallel::script::psql {

/// How a statement, or a transaction block, may run beside others.
struct Plan {
  /// Why it must run alone, on the main session. If empty, the footprint is all that it touches.
  std::string alone_because;
  Footprint footprint;
  /// It may run beside others, but on the main session.
  bool needs_main = false;
  /// The main session's `currval` is out of date once another has run it.
  bool draws_from_sequence = false;
  /// After it has run, call `catalog_changed`.
  bool redefines = false;
};

/// Plans statements for the main session's present state. It asks the server as seldom as it can.
class Planner {
 public:
  /// `drain` waits for all statements that have been planned.
  Planner(PgSession& main, bool unordered, std::function<void()> drain);

  /// Whether a statement is worth planning at all, which needs no server.
  [[nodiscard]] bool may_overlap(const Statement& statement, bool in_block) const;
  /// A block comes with its BEGIN and its end.
  Plan plan(std::span<const Statement> statements);
  /// For the session that runs what was planned last.
  [[nodiscard]] std::shared_ptr<const Settings> settings() const { return state_->settings; }
  /// Whether a query calls nothing that could act outside a read-only transaction.
  bool only_reads(const Statement& statement);

  /// Whether the next plan can be made from what is known already.
  [[nodiscard]] bool is_current() const { return state_ && knows_catalog_; }
  void begin_script(bool reads_session_state);
  /// Tells of a statement that ran on the main session without a plan.
  void ran_on_main(const Statement& statement, const Head& head);
  void session_changed() { state_.reset(); }
  void catalog_changed();
  /// Closes its own session until it is needed again.
  void disconnect() { catalog_.reset(); }

 private:
  void refresh();
  void add(const Statement& statement, Plan& plan);
  void add_effects(const Shape& shape, Plan& plan);
  void track_indexes(const Shape& shape, Effects& effects);

  PgSession& main_;
  bool unordered_;
  std::function<void()> drain_;
  std::optional<Catalog> catalog_;
  /// Why no second session can be had.
  std::string unavailable_;
  std::optional<SessionState> state_;
  std::shared_ptr<const Settings> tried_settings_;
  std::set<std::string> custom_settings_;
  bool knows_catalog_ = false;
  bool reads_session_state_ = true;

  // What planned statements may have changed without the catalog's cache knowing.
  bool has_new_keys_ = false;
  bool has_automatic_names_ = false;
  std::set<std::string> changed_names_;
};

}  // namespace dbparallel::script::psql
