#include "script/postgres/planner.h"

#include <algorithm>

namespace dbparallel::script::psql {
namespace {

/// With --unordered these still belong to the main session.
bool changes_session(std::string_view sql) {
  Cursor cursor(sql);
  if (cursor.at_any({"prepare", "execute", "deallocate", "declare", "fetch", "move", "close", "discard",
                     "load", "set", "reset"}))
    return true;
  if (cursor.at("select")) return mentions(sql, "set_config");
  if (!cursor.take({"create"})) return false;
  cursor.take({"or", "replace"});
  cursor.take_any({"global", "local"});
  return cursor.at_any({"temp", "temporary"});
}

void add_file(const std::filesystem::path& path, Use use, Plan& plan) {
  if (path.empty()) return;
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) plan.alone_because = path.string() + " is no regular file";
  plan.footprint.add("the file " + std::filesystem::weakly_canonical(path, ignored).string(), use);
}

}  // namespace

Planner::Planner(PgSession& main, bool unordered, std::function<void()> drain)
    : main_(main), unordered_(unordered), drain_(std::move(drain)) {}

bool Planner::may_overlap(const Statement& statement, bool in_block) const {
  const Head head = head_of(statement.sql);
  if (head.kind == Head::Kind::Setting) return unordered_ && in_block && head.is_local;
  if (unordered_) return !changes_session(statement.sql);
  if (head.kind == Head::Kind::Data) return true;
  const Cursor cursor(statement.sql);
  // Within a block, a later statement's names could stand for what an earlier one has defined.
  if (in_block) return cursor.at("truncate");
  return shape_of(statement.sql).has_value();
}

Plan Planner::plan(std::span<const Statement> statements) {
  Plan plan;
  try {
    refresh();
    if (unordered_ && state_->has_temporary_schema) return {"the script has temporary objects"};
    if (const Syntax syntax = main_.syntax();
        !unordered_ && (syntax.hides_ascii() || !syntax.standard_strings))
      return {"its encoding or its strings hide where names end"};
    if (statements.size() > 1) {
      if (Cursor(statements.back().sql).at("prepare")) return {"it prepares a transaction"};
      statements = statements.subspan(1, statements.size() - 2);
    }
    for (const Statement& statement : statements) add(statement, plan);
  } catch (const Error& error) {
    return {std::string("another session could not run it alike: ") + error.what()};
  }
  return plan;
}

void Planner::refresh() {
  if (!unavailable_.empty()) throw Error(Error::Kind::Refused, unavailable_);
  try {
    if (!catalog_) catalog_.emplace(main_.parameters());
  } catch (const Error& error) {
    unavailable_ = error.what();
    throw;
  }
  if (!state_) {
    SessionState state = SessionState::of(main_, custom_settings_);
    catalog_->use_encoding(state.settings->encoding);
    if (!tried_settings_ || *tried_settings_ != *state.settings) {
      catalog_->try_out(*state.settings);
      tried_settings_ = state.settings;
    }
    // Sessions that have taken these on already know them by their address.
    state.settings = tried_settings_;
    state_ = std::move(state);
  }
  knows_catalog_ = true;
}

void Planner::add(const Statement& statement, Plan& plan) {
  const std::optional<Shape> shape = shape_of(statement.sql);
  if (unordered_) {
    // Builds and keys on one table would deadlock.
    if (shape && !shape->changes_rows() && shape->names.empty())
      plan.footprint.add(effects_of(*shape, *catalog_, *state_).footprint);
    return;
  }
  if (!shape) {
    plan.alone_because = "what it touches is not known";
    return;
  }
  add_effects(*shape, plan);
  if (statement.data) add_file(statement.data->named_file(), Use::Read, plan);
  add_file(statement.output, Use::Write, plan);
}

void Planner::add_effects(const Shape& shape, Plan& plan) {
  if (has_new_keys_ && shape.changes_rows()) {
    drain_();
    has_new_keys_ = false;
    catalog_->forget();
  }
  Effects effects = effects_of(shape, *catalog_, *state_);
  track_indexes(shape, effects);
  has_new_keys_ = has_new_keys_ || shape.adds_foreign_key;

  if (!effects.hazard.empty()) plan.alone_because = effects.hazard;
  plan.footprint.add(effects.footprint);
  plan.redefines = shape.redefines;
  plan.draws_from_sequence = plan.draws_from_sequence || effects.draws_from_sequence;
  const bool draws = effects.draws_from_sequence || effects.draws_random;
  plan.needs_main = plan.needs_main || shape.redefines || shape.sets_sequence ||
                    (draws && (reads_session_state_ || catalog_->keeps_session_state()));
}

/// An index stands for its table, and the cache does not know the table of one that is being built.
void Planner::track_indexes(const Shape& shape, Effects& effects) {
  if (shape.targets.empty()) return;
  const Shape::Target& target = shape.targets.front();
  const bool may_be_index =
      shape.drops_index || (target.must_exist && target.change == Shape::Change::Maintain);
  if (may_be_index &&
      (changed_names_.contains(target.name.name) || (has_automatic_names_ && !effects.found_targets)))
    effects.hazard = target.name.name + " may have changed just before";
  changed_names_.insert(shape.new_names.begin(), shape.new_names.end());
  has_automatic_names_ = has_automatic_names_ || (effects.makes_up_names && !shape.redefines);
}

bool Planner::only_reads(const Statement& statement) {
  std::set<std::string> calls;
  for (Cursor cursor(statement.sql); !cursor.at_end();) {
    if (!cursor.at_name()) {
      cursor.advance();
    } else if (std::string name = cursor.take_identifier(); cursor.at("(")) {
      calls.insert(std::move(name));
    }
  }
  refresh();
  catalog_->look_up(calls);
  return head_of(statement.sql).kind == Head::Kind::Data &&
         postgres::split_statements(statement.sql).size() == 1 &&
         std::ranges::none_of(
             calls, [this](const std::string& name) { return catalog_->is_volatile_function(name); });
}

void Planner::begin_script(bool reads_session_state) {
  reads_session_state_ = reads_session_state;
  custom_settings_.clear();
}

void Planner::ran_on_main(const Statement& statement, const Head& head) {
  session_changed();
  if (head.name.find('.') != std::string::npos) custom_settings_.insert(head.name);
  if (head.kind == Head::Kind::Setting) return;
  for (Cursor cursor(statement.sql); unordered_ && !cursor.at_end(); cursor.advance()) {
    if (cursor.take({"set_config", "("})) custom_settings_.insert(value_of(cursor.token()));
  }
  // It ran alone, so all that was planned before it is in the catalog.
  has_new_keys_ = false;
  has_automatic_names_ = false;
  changed_names_.clear();
  catalog_changed();
}

void Planner::catalog_changed() {
  if (catalog_) catalog_->forget();
  knows_catalog_ = false;
}

}  // namespace dbparallel::script::psql
