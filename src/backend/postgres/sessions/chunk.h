#pragma once

// What the pump does with the guard that add_chunks gives each task. See sql/postgres/api/chunk_guard.

#include <string>
#include <string_view>

#include "core/task.h"

namespace dbparallel::postgres {

/// The call of check_chunk for a chunk that has run this text.
std::string check_statement(const std::string& schema, const std::string& guard, std::string_view text,
                            const TaskOutput& output);

/// For a chunk that tried to write on a target that has no routines for the check.
TaskError unchecked_chunk_error();

/// Whether the error of one chunk lies in the statement and not in its rows, so that all would have it.
bool is_mistake(const TaskError& error);

}  // namespace dbparallel::postgres
