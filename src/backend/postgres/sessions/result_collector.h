#pragma once

#include <libpq-fe.h>

#include <string>
#include <vector>

#include "backend/output/task_text.h"

namespace dbparallel::postgres {

/// Turns a task's results, as they stream in, into the rows of its last query and the count of its last
/// statement.
class ResultCollector {
 public:
  void add(const PGresult& result);
  void add_copy_row(std::string_view line);

  [[nodiscard]] std::size_t row_count() const { return row_count_; }
  [[nodiscard]] bool saw_rows() const { return saw_rows_; }
  /// Every column has a type for which the server's row_to_json, which a batch uses, gives the same as this
  /// class.
  [[nodiscard]] bool has_plain_columns() const { return plain_columns_; }
  TaskOutput take_output();

 private:
  void begin_rows(const PGresult& result);
  void add_row(const PGresult& result);

  ResultBuilder builder_;
  /// Each column's name in JSON, with what goes before and after it.
  std::vector<std::string> keys_;
  std::optional<std::int64_t> rows_affected_;
  bool within_statement_ = false;
  std::size_t row_count_ = 0;
  bool saw_rows_ = false;
  bool plain_columns_ = true;
};

}  // namespace dbparallel::postgres
