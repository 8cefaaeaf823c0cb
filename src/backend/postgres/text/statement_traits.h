#pragma once

// What a task's text tells about how it must be run.

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/task.h"

namespace dbparallel::postgres {

TaskTraits traits_of(std::string_view sql);

/// Also heeds the task's settings, where the user can say whether it commits by itself.
TaskTraits traits_of(const Task& task);

/// add_chunks gives it to each task. Its value tells open_chunk and check_chunk which rows the task may
/// write.
inline constexpr std::string_view kChunkSetting = "dbparallel.chunk";
/// add_chunks puts it before each copy of a sliced task's range.
inline constexpr std::string_view kRangeMark = "/*in slices*/";

/// The value that counts, or null if the task has no such setting.
const std::string* setting_of(const Task& task, std::string_view name);

/// The user's word on whether the task commits by itself.
std::optional<bool> declared_commits(const Task& task);

/// A name as written, quotes included. The schema is empty if it has none.
struct QualifiedName {
  std::string schema;
  std::string name;

  auto operator<=>(const QualifiedName&) const = default;
};

/// What code may do about transactions. It errs towards `commits`, which costs a start mark and never a
/// result.
struct CodeReading {
  bool commits = false;
  std::vector<QualifiedName> calls;
};

/// Adds what a procedure's or a block's source shows.
void read_code(std::string_view code, std::string_view language, CodeReading& reading);

struct TextReading {
  /// The user's own BEGIN, where it and a COMMIT enclose the whole text. Such a task is one transaction like
  /// any other.
  std::string_view begin;
  /// The text, or what lies between that BEGIN and COMMIT.
  std::string_view body;
  /// The isolation level, if its first statement chooses that and no other mode.
  std::string_view isolation;
  /// Of its CALL and DO statements.
  CodeReading code;
  /// It has a COMMIT or the like among its own statements, which no transaction around it could stop.
  bool ends_transaction = false;
  /// One of its statements never runs in a transaction.
  bool refuses_transaction = false;
  /// It has only statements that run the same from within a procedure.
  bool fits_procedure = true;
  /// It has only statements that run the same in a pipeline, within a transaction that has begun.
  bool fits_pipeline = true;
  /// It may read the text or the time of the statement that the server is running.
  bool sees_statement = false;
  /// Its statements end where the lexer says, whatever standard_conforming_strings is.
  bool splits_safely = true;
  /// It may act outside its transaction, or chooses how it commits.
  bool needs_flush = false;
  /// A guess, which is checked against a run by itself before it is relied on.
  bool returns_rows = false;
  /// It has a statement for which the server counts rows.
  bool counts_rows = false;
  bool has_call_or_block = false;
  /// It has a LOCK, which takes no snapshot. A batch has taken one by then.
  bool locks = false;
  std::size_t statements = 0;
  /// So many of the first are SET TRANSACTION, which must come before any query.
  std::size_t transaction_settings = 0;
  std::uint64_t fingerprint = 0;
  /// A hash of its names with their digits, which only some fingerprints include.
  std::uint64_t names = 0;

  [[nodiscard]] bool shapes_transaction() const { return !begin.empty() || transaction_settings > 0; }
};

TextReading read_text(std::string_view sql);

/// Whether the statement's first token is one of these, given in lower case.
bool begins_with(std::string_view statement, std::initializer_list<std::string_view> words);

bool sets_transaction(std::string_view statement);

/// Whether the server may turn it down inside a transaction, depending on its options or its objects.
bool may_refuse_transaction(std::string_view statement);

/// Whether a setting's name, or a SET statement, would act in a batch as it does in a run by itself.
bool setting_fits_batch(std::string_view text);

/// CREATE INDEX CONCURRENTLY with a name, or REINDEX CONCURRENTLY. Names are as written.
struct IndexBuild {
  enum class Kind { Create, ReindexRelation, ReindexSchema, ReindexDatabase };

  Kind kind = Kind::Create;
  /// The table to index, or what REINDEX names.
  std::string target;
  std::string index;
  bool if_not_exists = false;
};

std::optional<IndexBuild> concurrent_index_build(std::string_view statement);

}  // namespace dbparallel::postgres
