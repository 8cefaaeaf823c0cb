#include "backend/postgres/sessions/result_collector.h"

#include <boost/algorithm/hex.hpp>
#include <cctype>
#include <set>

#include "backend/postgres/libpq/connection.h"
#include "core/limits.h"

namespace dbparallel::postgres {
namespace {

enum class JsonForm { Boolean, Number, Json, PlainText, OtherText };

/// By the fixed oids of pg_type.
JsonForm form_of(Oid type) {
  switch (type) {
    case 16:  // bool
      return JsonForm::Boolean;
    case 20:    // int8
    case 21:    // int2
    case 23:    // int4
    case 700:   // float4
    case 701:   // float8
    case 1700:  // numeric
      return JsonForm::Number;
    case 114:   // json
    case 3802:  // jsonb
      return JsonForm::Json;
    case 19:    // name
    case 25:    // text
    case 1042:  // bpchar
    case 1043:  // varchar
    case 2278:  // void
    case 2950:  // uuid
      return JsonForm::PlainText;
    default:
      return JsonForm::OtherText;
  }
}

std::string json_value(const PGresult& result, int column) {
  if (PQgetisnull(&result, 0, column) != 0) return "null";
  const std::string_view text = field_text(result, 0, column);
  // A binary cursor's values are shown as bytea is.
  if (PQfformat(&result, column) != 0)
    return json_string("\\x" + boost::algorithm::hex_lower(std::string(text)));
  const JsonForm form = form_of(PQftype(&result, column));
  if (form == JsonForm::Boolean) return text == "t" ? "true" : "false";
  // NaN and Infinity are no JSON numbers.
  const bool is_number =
      form == JsonForm::Number && std::isdigit(static_cast<unsigned char>(text.back())) != 0;
  return is_number || form == JsonForm::Json ? std::string(text) : json_string(text);
}

}  // namespace

void ResultCollector::add(const PGresult& result) {
  const ExecStatusType status = PQresultStatus(&result);
  const bool has_rows = status == PGRES_SINGLE_TUPLE || status == PGRES_TUPLES_OK || status == PGRES_COPY_OUT;
  if (has_rows && !within_statement_) begin_rows(result);
  within_statement_ = status == PGRES_SINGLE_TUPLE || status == PGRES_COPY_OUT;
  if (status == PGRES_SINGLE_TUPLE) add_row(result);
  if (within_statement_) return;
  // libpq changes nothing here, though it asks for a mutable result.
  const std::string_view count = PQcmdTuples(const_cast<PGresult*>(&result));
  if (!count.empty()) rows_affected_ = to_number(count);
}

void ResultCollector::add_copy_row(std::string_view line) {
  if (line.size() > kMaxResultBytes) builder_.cut();
  if (builder_.is_cut()) return;
  if (line.ends_with('\n')) line.remove_suffix(1);
  // A binary COPY has zero bytes, which no text can hold.
  std::string text(line);
  std::erase(text, '\0');
  builder_.add_row("{\"line\":" + json_string(text) + '}');
}

TaskOutput ResultCollector::take_output() {
  TaskOutput output{.rows_affected = rows_affected_};
  builder_.move_into(output);
  return output;
}

void ResultCollector::begin_rows(const PGresult& result) {
  builder_.begin();
  saw_rows_ = true;
  keys_.clear();
  if (PQresultStatus(&result) == PGRES_COPY_OUT) return;
  std::set<std::string> names;
  for (int column = 0; column < PQnfields(&result); ++column) {
    // An object keeps one value for each key, so a repeated name gets its column's number.
    std::string name = PQfname(&result, column);
    while (!names.insert(name).second) name += '_' + std::to_string(column + 1);
    keys_.push_back((column == 0 ? "" : ",") + json_string(name) + ':');
    plain_columns_ = plain_columns_ && name == PQfname(&result, column) &&
                     form_of(PQftype(&result, column)) != JsonForm::OtherText;
  }
}

void ResultCollector::add_row(const PGresult& result) {
  ++row_count_;
  std::string object = "{";
  for (int column = 0; column < PQnfields(&result) && !builder_.is_cut(); ++column) {
    if (object.size() + field_text(result, 0, column).size() > kMaxResultBytes) {
      builder_.cut();
    } else {
      object += keys_[static_cast<std::size_t>(column)];
      object += json_value(result, column);
    }
  }
  builder_.add_row(object += '}');
}

}  // namespace dbparallel::postgres
