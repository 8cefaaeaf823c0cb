#include "backend/postgres/text/statement_traits.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/container_hash/hash.hpp>
#include <nlohmann/json.hpp>
#include <span>

#include "backend/postgres/text/lexer.h"

namespace dbparallel::postgres {
namespace {

bool is_any(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.is(word); });
}

template <std::size_t Count>
std::array<Token, Count> first_tokens(std::string_view statement) {
  std::array<Token, Count> tokens;
  Lexer lexer(statement);
  for (Token& token : tokens) token = lexer.next().value_or(Token());
  return tokens;
}

bool has_word(std::string_view statement, std::initializer_list<std::string_view> words) {
  Lexer lexer(statement);
  while (const auto token = lexer.next()) {
    if (is_any(*token, words)) return true;
  }
  return false;
}

bool selects_into(std::string_view statement) {
  Lexer lexer(statement);
  Token previous;
  while (const auto token = lexer.next()) {
    if (token->is("into") && !is_any(previous, {"insert", "merge"})) return true;
    previous = *token;
  }
  return false;
}

bool ends_transaction(std::string_view statement) {
  const auto [first, second] = first_tokens<2>(statement);
  if (first.is("rollback")) return !has_word(statement, {"to"});
  return is_any(first, {"commit", "end", "abort"}) || (first.is("prepare") && second.is("transaction"));
}

/// Those that the text gives away. The server's refusal catches the rest.
bool refuses_transaction(std::string_view statement) {
  const auto [first, second] = first_tokens<2>(statement);
  if (is_any(first, {"create", "drop", "alter", "reindex"}) && has_word(statement, {"concurrently"}))
    return true;
  if (first.is("reindex")) return has_word(statement, {"schema", "database", "system"});
  if (is_any(first, {"create", "drop"})) return is_any(second, {"database", "tablespace"});
  return first.is("vacuum") || (first.is("alter") && second.is("system")) ||
         (first.is("discard") && second.is("all"));
}

/// Partitions and shards have names that differ only in their digits.
void add_without_digits(std::string_view name, TextReading& reading) {
  constexpr std::uint64_t kPrime = 0x100000001b3;
  for (const char c : name) {
    if (c < '0' || c > '9')
      reading.fingerprint = (reading.fingerprint ^ static_cast<unsigned char>(c)) * kPrime;
  }
}

void add_to_fingerprint(std::string_view text, bool is_block, TextReading& reading) {
  Lexer lexer(text);
  while (const auto token = lexer.next()) {
    if (token->kind == Token::Kind::String && is_block) {
      add_to_fingerprint(token->contents(), false, reading);
    } else if (token->kind == Token::Kind::String || token->kind == Token::Kind::Number) {
      boost::hash_combine(reading.fingerprint, token->kind);
    } else {
      boost::hash_combine(reading.names, token->text);
      add_without_digits(token->text, reading);
      reading.returns_rows = reading.returns_rows || (token->is("returning") && !reading.has_call_or_block);
      // A sleep's time lies in its literal, which the fingerprint leaves out.
      if (token->text.starts_with("pg_sleep")) reading.fits_procedure = reading.fits_pipeline = false;
    }
  }
}

/// Finds the word in any letter case, and also within literals, which may be long. So it looks first for the
/// word's underscore or last letter, which is many times as fast as comparing at each place.
bool mentions_word(std::string_view text, std::string_view word) {
  const std::size_t offset = word.find('_') != std::string_view::npos ? word.find('_') : word.size() - 1;
  const std::array<char, 2> cases{word[offset], static_cast<char>(word[offset] - 'a' + 'A')};
  for (const char anchor : std::span(cases).first(word[offset] == '_' ? 1 : 2)) {
    for (auto at = text.find(anchor, offset); at != std::string_view::npos; at = text.find(anchor, at + 1)) {
      if (Token{.text = text.substr(at - offset, word.size())}.is(word)) return true;
    }
  }
  return false;
}

bool mentions_any(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [text](std::string_view word) { return mentions_word(text, word); });
}

/// Reads the rest of a DO statement.
void read_block(Lexer& lexer, CodeReading& reading) {
  std::string_view language = "plpgsql";
  std::string_view body;
  bool is_verbatim = true;
  for (auto token = lexer.next(); token && !token->is(";"); token = lexer.next()) {
    if (token->is("language")) {
      const Token name = lexer.next().value_or(Token());
      language = name.kind == Token::Kind::String || name.kind == Token::Kind::QuotedName ? name.contents()
                                                                                          : name.text;
    } else if (token->kind == Token::Kind::String) {
      is_verbatim = body.empty() && (token->text.starts_with('$') ||
                                     token->contents().find_first_of("'\\") == std::string_view::npos);
      body = body.empty() ? token->contents() : std::string_view(body.begin(), token->text.end());
    }
  }
  read_code(body, is_verbatim ? language : "", reading);
}

bool runs_alike_in_pipeline(std::string_view statement) {
  if (begins_with(statement, {"set"})) return !mentions_any(statement, {"transaction"});
  return !may_refuse_transaction(statement) &&
         begins_with(statement,
                     {"call", "do", "lock", "notify", "create", "alter", "drop", "truncate", "analyze",
                      "comment", "grant", "revoke", "refresh", "explain", "show", "savepoint", "release"});
}

/// The level, if the BEGIN or SET TRANSACTION chooses that and nothing else.
std::string_view sole_isolation_level(std::string_view statement) {
  if (has_word(statement, {"only", "write", "deferrable", "snapshot", "uncommitted"})) return {};
  const bool is_repeatable = has_word(statement, {"repeatable"});
  const bool is_committed = has_word(statement, {"committed"});
  if (has_word(statement, {"serializable"})) return is_repeatable || is_committed ? "" : "serializable";
  if (is_repeatable == is_committed) return {};
  return is_repeatable ? "repeatable read" : "read committed";
}

void read_statement(std::string_view statement, TextReading& reading) {
  const Token first = first_tokens<1>(statement)[0];
  const bool is_query = is_any(first, {"select", "values", "table", "with", "("});
  const bool is_data = is_query || is_any(first, {"insert", "update", "delete", "merge"});
  const bool is_code = is_any(first, {"call", "do"});
  reading.returns_rows =
      reading.returns_rows ||
      (is_query && !(first.is("with") && has_word(statement, {"insert", "update", "delete"})));
  // A procedure cannot EXECUTE it.
  if (first.is("with") && selects_into(statement)) reading.fits_procedure = false;
  if (!is_data) {
    // A batch learns only the last statement's count of rows.
    reading.fits_procedure =
        reading.fits_procedure && !reading.counts_rows &&
        (is_code || first.is("lock") || (first.is("set") && setting_fits_batch(statement)));
    reading.fits_pipeline = reading.fits_pipeline && runs_alike_in_pipeline(statement);
    reading.ends_transaction = reading.ends_transaction || ends_transaction(statement);
    reading.refuses_transaction = reading.refuses_transaction || refuses_transaction(statement);
  }
  reading.locks = reading.locks || first.is("lock");
  reading.needs_flush = reading.needs_flush || first.is("copy");
  reading.counts_rows = reading.counts_rows || is_data;
  reading.has_call_or_block = reading.has_call_or_block || is_code;
  if (is_code) read_code(statement, "plpgsql", reading.code);
  add_to_fingerprint(statement, first.is("do"), reading);
}

/// The catalog does not have its source yet.
bool defines_committing_procedure(std::string_view statement) {
  return mentions_any(statement, {"create"}) && mentions_any(statement, {"procedure"}) &&
         mentions_any(statement, {"commit", "rollback", "call"});
}

bool is_enclosed(const std::vector<std::string_view>& statements) {
  if (statements.size() < 3 || !is_any(first_tokens<1>(statements.front())[0], {"begin", "start"}))
    return false;
  const std::string_view last = statements.back();
  return is_any(first_tokens<1>(last)[0], {"commit", "end"}) && !has_word(last, {"prepared", "chain"}) &&
         std::none_of(statements.begin(), statements.end() - 1, ends_transaction);
}

}  // namespace

void read_code(std::string_view code, std::string_view language, CodeReading& reading) {
  if (!boost::iequals(language, "plpgsql")) {
    const bool has_no_source = language == "c" || language == "internal";
    reading.commits = reading.commits || has_no_source || mentions_any(code, {"commit", "rollback", "call"});
    return;
  }
  Lexer lexer(code);
  bool at_statement = true;
  while (auto token = lexer.next()) {
    if (at_statement && is_any(*token, {"commit", "rollback"})) {
      token = lexer.next().value_or(Token());
      reading.commits = reading.commits || is_any(*token, {";", "and"});
    } else if (at_statement && token->is("do")) {
      read_block(lexer, reading);
      continue;
    } else if (at_statement && token->is("call")) {
      QualifiedName called;
      do {
        called.schema = std::exchange(called.name, lexer.next().value_or(Token()).text);
        token = lexer.next().value_or(Token());
      } while (token->is("."));
      // Anything else is a variable or column of that name, or a name with escapes.
      if (token->is("(")) reading.calls.push_back(std::move(called));
      reading.commits = reading.commits || token->is("&");
    }
    at_statement = is_any(*token, {";", "begin", "then", "else", "loop"});
  }
}

TextReading read_text(std::string_view sql) {
  TextReading reading{.body = sql};
  std::vector<std::string_view> statements = split_statements(sql);
  if (is_enclosed(statements)) {
    reading.begin = statements.front();
    statements = {statements.begin() + 1, statements.end() - 1};
    reading.body = {statements.front().begin(), statements.back().end()};
    reading.isolation = sole_isolation_level(reading.begin);
    reading.fits_procedure =
        !reading.isolation.empty() || !has_word(reading.begin, {"isolation", "read", "deferrable"});
    add_to_fingerprint(reading.begin, false, reading);
  }
  reading.statements = statements.size();
  reading.transaction_settings =
      static_cast<std::size_t>(std::ranges::find_if_not(statements, sets_transaction) - statements.begin());
  for (std::size_t index = 0; index < statements.size(); ++index) {
    read_statement(statements[index], reading);
    if (index >= reading.transaction_settings) continue;
    // A pipeline sends those with its BEGIN.
    reading.fits_pipeline = index + 1 < statements.size();
    if (index > 0 || !reading.begin.empty()) continue;
    // A procedure can begin the transaction at this level, which the statement then only repeats.
    reading.isolation = sole_isolation_level(statements[index]);
    reading.fits_procedure = !reading.isolation.empty();
  }
  if (!reading.code.calls.empty() && std::ranges::any_of(statements, defines_committing_procedure))
    reading.code.commits = true;
  if (!reading.begin.empty()) {
    // The user asked for one transaction. What cannot run in one fails, as it would in psql.
    reading.code.commits = false;
    reading.refuses_transaction = false;
  }
  const bool needs_flush = mentions_any(sql, {"synchronous_commit", "notify"});
  reading.needs_flush = reading.needs_flush || needs_flush;
  reading.sees_statement = mentions_any(sql, {"current_query", "statement_timestamp", "pg_stat_activity",
                                              "pg_stat_get_activity", "pg_context"});
  reading.fits_procedure = reading.fits_procedure && !needs_flush && !reading.sees_statement;
  reading.splits_safely = sql.find('\\') == std::string_view::npos;
  for (const bool trait :
       {reading.fits_procedure, reading.fits_pipeline, reading.sees_statement, reading.splits_safely})
    boost::hash_combine(reading.fingerprint, trait);
  // Another table may have other columns, and another procedure may commit.
  if (reading.returns_rows || reading.has_call_or_block)
    boost::hash_combine(reading.fingerprint, reading.names);
  return reading;
}

bool begins_with(std::string_view statement, std::initializer_list<std::string_view> words) {
  return is_any(first_tokens<1>(statement)[0], words);
}

bool sets_transaction(std::string_view statement) {
  const auto [first, second] = first_tokens<2>(statement);
  return first.is("set") && second.is("transaction");
}

bool may_refuse_transaction(std::string_view statement) {
  const auto [first, second] = first_tokens<2>(statement);
  return is_any(first, {"cluster", "reindex"}) ||
         (is_any(first, {"create", "alter", "drop"}) && is_any(second, {"subscription", "database"}));
}

TaskTraits traits_of(std::string_view sql) {
  const TextReading reading = read_text(sql);
  return {.fingerprint = reading.fingerprint,
          .needs_mark = reading.code.commits || reading.ends_transaction || reading.refuses_transaction,
          .returns_rows = reading.returns_rows,
          .counts_rows = reading.counts_rows,
          .has_own_begin = !reading.begin.empty()};
}

TaskTraits traits_of(const Task& task) {
  TaskTraits traits = traits_of(task.sql);
  traits.needs_mark = declared_commits(task).value_or(traits.needs_mark);
  for (const auto& [name, value] : *task.settings) {
    boost::hash_combine(traits.fingerprint, name);
    // These decide what the text means and how it runs.
    if (name == "search_path" || name == "role" || (name.starts_with("dbparallel.") && name != kChunkSetting))
      boost::hash_combine(traits.fingerprint, value);
  }
  if (const std::string* chunk = setting_of(task, kChunkSetting)) {
    const auto guard = nlohmann::json::parse(*chunk, nullptr, false);
    if (guard.contains("loop")) traits.loop = std::hash<nlohmann::json>()(guard.at("loop"));
    traits.is_sliced = guard.contains("slices");
  }
  return traits;
}

bool setting_fits_batch(std::string_view text) {
  // These are read as a transaction or a statement begins.
  return !mentions_any(text, {"transaction", "statement_timeout"});
}

const std::string* setting_of(const Task& task, std::string_view name) {
  const auto setting = std::ranges::find(task.settings->rbegin(), task.settings->rend(), name,
                                         &SessionSettings::value_type::first);
  return setting == task.settings->rend() ? nullptr : &setting->second;
}

std::optional<bool> declared_commits(const Task& task) {
  const std::string* value = setting_of(task, "dbparallel.commits");
  return value == nullptr ? std::nullopt : std::optional(*value == "true");
}

std::optional<IndexBuild> concurrent_index_build(std::string_view statement) {
  Lexer lexer(statement);
  Token token = lexer.next().value_or(Token());
  const auto take = [&] { return std::exchange(token, lexer.next().value_or(Token())).text; };
  const auto skip = [&](std::string_view word) { return token.is(word) && !take().empty(); };
  const auto take_name = [&] {
    std::string name(take());
    while (skip(".")) name.append(".").append(take());
    return name;
  };
  IndexBuild build;
  if (skip("reindex") && has_word(statement, {"concurrently"})) {
    if (skip("(")) {
      while (!token.text.empty() && !skip(")")) take();
    }
    build.kind = IndexBuild::Kind::ReindexDatabase;
    if (is_any(token, {"index", "table"})) build.kind = IndexBuild::Kind::ReindexRelation;
    if (token.is("schema")) build.kind = IndexBuild::Kind::ReindexSchema;
    take();
    skip("concurrently");
    build.target = take_name();
    return build;
  }
  if (!skip("create")) return std::nullopt;
  skip("unique");
  if (!skip("index") || !skip("concurrently") || token.is("on")) return std::nullopt;
  build.if_not_exists = skip("if") && skip("not") && skip("exists");
  build.index = take();
  if (!skip("on")) return std::nullopt;
  skip("only");
  build.target = take_name();
  return build;
}

}  // namespace dbparallel::postgres
