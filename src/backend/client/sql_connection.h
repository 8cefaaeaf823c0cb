#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dbparallel {

/// A value as text, or NULL. A true boolean begins with `t` or `1`.
using Cell = std::optional<std::string>;
using Cells = std::vector<Cell>;

/// A blocking connection, and the few spellings in which the databases' queries differ.
class SqlConnection {
 public:
  virtual ~SqlConnection() = default;

  /// Runs and commits one statement, in which each `?` outside quotes takes the next argument. Throws Error.
  virtual std::vector<Cells> query(const std::string& sql, const Cells& arguments) = 0;

  /// The full name of one of our views.
  [[nodiscard]] virtual std::string view(std::string_view name) const = 0;
  /// Whether the views of tasks have the column `target`.
  [[nodiscard]] virtual bool has_targets() const { return false; }
  /// The view in which tasks are found soonest by their step or text.
  [[nodiscard]] virtual std::string_view task_text_view() const { return "view_tpw_task"; }
  /// The same for their state.
  [[nodiscard]] virtual std::string_view task_state_view() const { return "view_tpw_task"; }
  /// A time as whole microseconds since 1970.
  [[nodiscard]] virtual std::string microseconds(std::string_view time) const = 0;
  /// The present time, as the views show times.
  [[nodiscard]] virtual std::string clock() const = 0;
  [[nodiscard]] virtual std::string seconds_between(std::string_view start, std::string_view end) const {
    return "(" + microseconds(end) + " - " + microseconds(start) + ") / 1e6";
  }
  /// Whether the text holds the next argument, in any letter case.
  [[nodiscard]] virtual std::string contains(std::string_view text) const = 0;
  [[nodiscard]] virtual std::string beginning(std::string_view text, std::int64_t characters) const {
    return "substr(" + std::string(text) + ", 1, " + std::to_string(characters) + ")";
  }
  /// A list of names as a JSON array.
  [[nodiscard]] virtual std::string json_array(std::string_view list) const = 0;
};

}  // namespace dbparallel
