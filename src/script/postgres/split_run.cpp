#include "script/postgres/split_run.h"

#include <algorithm>

#include "script/postgres/arguments.h"
#include "script/postgres/chain.h"
#include "script/postgres/index_leftovers.h"
#include "script/postgres/interpreter.h"
#include "script/postgres/login.h"
#include "script/postgres/main_session.h"
#include "script/postgres/planner.h"
#include "script/postgres/planning_budget.h"
#include "script/scheduler.h"

namespace dbparallel::script::psql {
namespace {

/// A statement, or a transaction block with its BEGIN and its end.
using Unit = std::vector<Statement>;

constexpr std::size_t kMaxHeldBlockBytes = std::size_t{4} << 20;
/// Statements that are still running after this long are worth overlapping, whatever planning costs.
constexpr std::chrono::milliseconds kSlowWork(25);

enum class OnError { SkipDependents, Stop, GoOn };

/// A unit with all that it takes from its place in the script.
struct UnitRun {
  Unit unit;
  /// None if it runs on the main session.
  std::shared_ptr<const Settings> settings;
  std::int64_t turn = 0;
  OnError on_error = OnError::SkipDependents;
};

std::size_t weight_of(const Statement& statement) {
  return sizeof(Statement) + statement.sql.capacity() + (statement.data ? statement.data->weight() : 0);
}

bool is_brief(const Statement& statement) {
  if (!Cursor(statement.sql).at_any({"create", "drop", "comment", "select"})) return false;
  const std::optional<Shape> shape = shape_of(statement.sql);
  return shape && shape->is_brief;
}

class SplitExecutor final : public Executor {
 public:
  SplitExecutor(const Parameters& parameters, const Options& options, Monitor& monitor)
      : options_(options), monitor_(monitor), session_(parameters, options, monitor, last_) {}

  void run(const Script& script, bool is_last) {
    script_ = &script;
    if (!planner_) start_planning();
    if (!monitor_.is_halted()) clean_main_session();
    planner_->begin_script(script.survey.reads_session_state);
    on_error_ = options_.degree == 1 || options_.unordered ? OnError::GoOn : OnError::SkipDependents;
    try {
      Interpreter(*this, options_.variables).run(script.source);
      is_last ? run_chain() : plan_chain();
      release_block();
      session_.abandon_transaction(
          "this transaction never ends, and was rolled back. Add its COMMIT or ROLLBACK");
    } catch (const Error&) {
      // After a failure the script is read only to name what is skipped, and may lack its variables.
      const bool was_running = is_running();
      run_chain();
      session_.abandon_transaction("it was rolled back, because the rest of the script was refused");
      if (was_running) throw;
    }
  }

  void execute(Statement statement) override {
    const Head head = head_of(statement.sql);
    if (add_to_chain(statement, head)) return;
    if (!held_.empty() && hold(statement, head)) return;
    release_block();
    const bool may_overlap = !main_.in_transaction() && !monitor_.is_halted() && options_.degree != 1;
    if (may_overlap && head.kind == Head::Kind::Begin) {
      held_bytes_ = 0;
      held_.push_back(std::move(statement));
    } else if (may_overlap && head.kind != Head::Kind::End && is_worth_planning(statement)) {
      dispatch(std::move(statement));
    } else {
      run_on_main(statement, head, false);
    }
  }

  std::optional<ResultSet> query(Statement statement) override {
    run_chain();
    release_block();
    return run_on_main(statement, head_of(statement.sql), true);
  }

  void connect(const Place& place, const std::vector<std::string>& arguments) override {
    run_chain();
    release_block();
    session_.abandon_transaction("\\connect rolled this transaction back. Add its COMMIT or ROLLBACK");
    if (!wait_for_all()) return;
    try {
      main_.move_to(with_script_defaults(connect_parameters(arguments, main_.parameters())));
    } catch (const Error& error) {
      on_error_ = OnError::Stop;
      fail(place, error.what());
    }
    has_moved_ = true;
    start_planning();
  }

  void fail(const Place& place, const std::string& message) override {
    monitor_.end(monitor_.new_task(place), {.state = State::Failed, .message = message});
    if (on_error_ != OnError::GoOn) monitor_.halt(place);
  }

  void echo(std::string_view line) override {
    // A heading belongs between the rows before it and those after it.
    if (options_.keep_rows) settle();
    if (!monitor_.is_halted()) monitor_.print(line);
  }

  void stop_on_error(bool stops) override {
    plan_chain();
    release_block();
    // With errors ignored, nothing would be skipped for an earlier one.
    if (!stops) wait_for_all();
    on_error_ = stops ? OnError::Stop : OnError::GoOn;
  }

  void settle() override {
    run_chain();
    release_block();
    wait_for_all();
  }

  std::optional<std::string> variable(std::string_view name) override {
    if (!LastResult::is_variable(name)) return main_.variable(name);
    settle();
    return last_.variable(name);
  }

  [[nodiscard]] Syntax syntax() const override { return main_.syntax(); }
  [[nodiscard]] bool is_running() const override { return !monitor_.is_halted(); }
  [[nodiscard]] bool has_stopped() const override {
    return monitor_.is_canceled() || (monitor_.is_halted() && !script_->source.is_rereadable());
  }

 private:
  void start_planning() {
    scheduler_.reset();
    has_workers_ = true;
    planner_.emplace(main_, options_.unordered, [this] {
      if (scheduler_) scheduler_->drain();
    });
    planner_->begin_script(script_->survey.reads_session_state);
  }

  void clean_main_session() {
    if (!std::exchange(main_is_used_, false) && !has_moved_) return;
    if (has_moved_ && !wait_for_all()) return;
    main_.clean();
    main_.return_home();
    if (std::exchange(has_moved_, false)) start_planning();
    planner_->session_changed();
  }

  /// If it does not take the statement, it leaves the chain empty.
  bool add_to_chain(Statement& statement, const Head& head) {
    // A pipe's next statement may be long in coming.
    const bool may_begin = script_->source.is_rereadable() && !options_.unordered && options_.degree > 1 &&
                           held_.empty() && !main_.in_transaction() && !planner_->is_current();
    if (chain_.is_empty() && (!may_begin || !is_running() || !is_idle({}))) return false;
    const std::optional<Shape> shape = shape_of(statement.sql);
    if (shape && chain_.extend(statement, *shape)) {
      while (chain_.is_full()) run_alone(chain_.take_first());
      return true;
    }
    const bool runs_alone = !shape && head.kind != Head::Kind::Setting && head.kind != Head::Kind::Begin;
    runs_alone ? run_chain() : plan_chain();
    return false;
  }

  void run_chain() {
    while (!chain_.is_empty()) run_alone(chain_.take_first());
  }

  void plan_chain() {
    while (!chain_.is_empty()) dispatch(chain_.take_first());
  }

  /// A block is read to its end before it is planned. False if this statement ends that.
  bool hold(Statement& statement, const Head& head) {
    held_bytes_ += weight_of(statement);
    const bool is_end = head.kind == Head::Kind::End;
    if (!is_end &&
        (held_bytes_ > kMaxHeldBlockBytes || statement.data || !planner_->may_overlap(statement, true)))
      return false;
    held_.push_back(std::move(statement));
    if (is_end) dispatch(std::exchange(held_, {}));
    return true;
  }

  void release_block() { run_alone(std::exchange(held_, {})); }

  void run_alone(const Statement& statement) { run_on_main(statement, head_of(statement.sql), false); }

  void run_alone(const Unit& unit) {
    for (const Statement& statement : unit) run_alone(statement);
  }

  bool is_worth_planning(const Statement& statement) {
    if (!has_workers_ || !planner_->may_overlap(statement, false)) return false;
    return options_.unordered || !is_brief(statement) || !is_idle({});
  }

  /// Whether nothing runs, after waiting that long, and nothing has failed.
  bool is_idle(Duration patience) {
    return !scheduler_ || (scheduler_->drain_for(patience) && !scheduler_->first_failure());
  }

  Plan plan(const Unit& unit) {
    if (!has_workers_ || monitor_.is_halted()) return {"no other session can take it"};
    if (planner_->is_current()) return planner_->plan(unit);
    if (!options_.unordered && !budget_.allows_fresh_start() && is_idle(kSlowWork))
      return {"planning would cost more than it gains"};
    const auto began = PlanningBudget::Clock::now();
    Plan made = planner_->plan(unit);
    budget_.spend(PlanningBudget::Clock::now() - began);
    return made;
  }

  bool open_workers() {
    try {
      if (!scheduler_) {
        scheduler_.emplace(monitor_, options_.degree, [parameters = main_.parameters()] {
          return std::make_unique<PgSession>(parameters);
        });
      }
    } catch (const Error&) {
      has_workers_ = false;
    }
    return has_workers_;
  }

  void dispatch(Statement statement) {
    Unit unit;
    unit.push_back(std::move(statement));
    dispatch(std::move(unit));
  }

  void dispatch(Unit unit) {
    const Plan made = plan(unit);
    if (!made.alone_because.empty() || !open_workers()) return run_alone(unit);
    const Task task = monitor_.new_task(unit.front().place, unit.front().sql);
    const std::shared_ptr<CopyData>& data = unit.front().data;
    if (made.needs_main || (data && !data->detach())) {
      main_is_used_ = main_is_used_ || !made.redefines;
      const UnitRun work{std::move(unit), nullptr, last_.next_turn(), on_error_};
      scheduler_->run_here(task, made.footprint, [&] { return run_unit(task, work, main_); });
      if (main_.is_lost()) monitor_.halt(task.place);
      if (made.redefines) planner_->catalog_changed();
      return;
    }
    has_stale_sequences_ = has_stale_sequences_ || made.draws_from_sequence;
    std::size_t bytes = 0;
    for (const Statement& statement : unit) bytes += weight_of(statement);
    UnitRun work{std::move(unit), planner_->settings(), last_.next_turn(), on_error_};
    scheduler_->add(task, made.footprint, bytes,
                    [this, work = std::move(work)](const Task& own, Session& session) {
                      return run_unit(own, work, static_cast<PgSession&>(session));
                    });
  }

  /// On any thread. Returns whether the tasks that wait for it may run.
  bool run_unit(const Task& task, const UnitRun& work, PgSession& session) {
    const std::shared_ptr<CopyData>& data = work.unit.front().data;
    const bool may_repeat = !data || data->is_detached();
    const auto may_retry = [&] { return may_repeat && (work.settings || !session.is_lost()); };
    if (monitor_
            .run(
                task, session, [&] { return attempt(work, session); }, may_retry)
            .succeeded())
      return true;
    if (work.on_error == OnError::Stop) monitor_.halt(task.place);
    return work.on_error == OnError::GoOn;
  }

  Outcome attempt(const UnitRun& work, PgSession& session) {
    if (work.settings) {
      session.return_home();
      session.adopt(work.settings);
    }
    Outcome whole;
    for (const Statement& statement : work.unit) {
      Outcome part = run_statement(statement, session, options_, monitor_, options_.keep_rows);
      last_.record(work.turn, part);
      add_outcome(whole, std::move(part));
      if (!whole.succeeded()) break;
    }
    session.roll_back();
    // Only a statement whose effects are known leaves nothing in its session.
    if (options_.unordered && work.settings) session.clean();
    return whole;
  }

  /// False if what comes next is skipped.
  bool wait_for_all() {
    if (scheduler_) {
      scheduler_->drain();
      if (const auto failure = scheduler_->first_failure()) monitor_.halt(*failure);
    }
    return !monitor_.is_halted();
  }

  /// Returns the statement's rows if they are wanted and it succeeded.
  std::optional<ResultSet> run_on_main(const Statement& statement, const Head& head, bool wants_rows) {
    const bool begins_task = blocks_.begins_task(head);
    const bool is_setting = session_.is_plain_setting(head);
    if (is_setting ? monitor_.is_halted() : !wait_for_all()) {
      session_.abandon_transaction("it was rolled back, because the run stopped");
      if (begins_task) monitor_.skip(monitor_.new_task(statement.place, statement.sql));
      return std::nullopt;
    }
    // Should the script ask for `currval` in a way that was not foreseen, it gets an error and no wrong id.
    if (!is_setting && std::exchange(has_stale_sequences_, false)) main_.query("discard sequences");
    // A database cannot be copied while it has other sessions.
    if (Cursor(statement.sql).take({"create", "database"})) {
      scheduler_.reset();
      planner_->disconnect();
    }
    main_is_used_ = true;

    MainSession::Result result = session_.run(statement, head, wants_rows);
    planner_->ran_on_main(statement, head);
    if (!result.succeeded && (on_error_ != OnError::GoOn || main_.is_lost())) monitor_.halt(statement.place);
    return std::move(result.rows);
  }

  const Options& options_;
  Monitor& monitor_;
  LastResult last_;
  MainSession session_;
  PgSession& main_ = session_.connection();
  const Script* script_ = nullptr;
  OnError on_error_ = OnError::SkipDependents;
  std::optional<Planner> planner_;
  PlanningBudget budget_;
  Chain chain_;
  Unit held_;
  std::size_t held_bytes_ = 0;
  /// Counts a block that is skipped as one task.
  BlockTracker blocks_;
  bool main_is_used_ = false;
  bool has_moved_ = false;
  bool has_workers_ = true;
  bool has_stale_sequences_ = false;

  /// Last, since its threads use the rest until it is destroyed.
  std::optional<Scheduler> scheduler_;
};

}  // namespace

void run_split(const Parameters& parameters, const std::vector<Script>& scripts, const Options& options,
               Monitor& monitor) {
  SplitExecutor executor(parameters, options, monitor);
  for (const Script& script : scripts) {
    if (!monitor.is_canceled()) executor.run(script, &script == &scripts.back());
  }
}

}  // namespace dbparallel::script::psql
