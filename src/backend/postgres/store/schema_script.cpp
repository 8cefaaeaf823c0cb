#include "backend/postgres/store/schema_script.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "backend/schema/schema_script.h"

namespace dbparallel {
std::span<const EmbeddedFile> postgres_sql_files();
}

namespace dbparallel::postgres {
namespace {

constexpr SqlSyntax kSyntax{
    .transition_table = "@schema@.job_transition",
    .cron_table = "@schema@.cron_word",
    .setting =
        "insert into @schema@.setting_definition values ('{0}', {1}, {2}, {3}, {4});\n"
        "insert into @schema@.tpw_pump_config values ('{0}', {1}, null, '{5}')\n"
        "on conflict (element_name) do update set description_ = excluded.description_;\n",
    .refusal = "perform @schema@.refuse('{sqlstate}', concat('{cause}'), '{fix}')",
    .splice = "', {}, '"};

class PostgresScript final : public SchemaScript {
 public:
  PostgresScript() : SchemaScript(postgres_sql_files(), kSyntax) {}

  [[nodiscard]] std::string uninstall() const { return std::string(text_of("install/uninstall.sql")); }

  [[nodiscard]] std::string target() const {
    std::string script(text_of("target/begin.sql"));
    for (const char* name :
         {"batch_obstacle", "catalog_stamp", "close_dblinks", "end_batch", "inspect_catalog",
          "may_skip_flush", "open_batch", "pass_on", "record_in_batch", "reset_session", "run_batch",
          "session_defaults", "session_stamp", "settings_to_set", "wrote_to_other_server"})
      script += text_of(fmt::format("api/session/{}.sql", name));
    for (const char* name : {"count_rows", "descendants", "is_distributed"})
      script += text_of(fmt::format("api/loops/{}.sql", name));
    for (const char* name : {"backing_tables", "cannot_have_strayed", "check_chunk", "check_same_reader",
                             "check_writes_are_traced", "is_in_progress", "key_order", "open_chunk",
                             "own_stamp", "touched_versions", "versions_ended", "write_counts"})
      script += text_of(fmt::format("api/chunk_guard/{}.sql", name));
    for (const EmbeddedFile& file : files_in("target")) {
      if (file.path.starts_with("target/routines/")) script += file.text;
    }
    return script.append(text_of("target/finish.sql"));
  }

 private:
  [[nodiscard]] std::string opening() const override {
    return fmt::format("{}{}{}", text_of("install/begin.sql"), text_of("install/lock.sql"),
                       text_of("install/end_term.sql"));
  }

  [[nodiscard]] std::string migration(int version, std::string_view text) const override {
    return fmt::format(
        "do $migration$ begin\n"
        "if exists (select from @schema@.migration where version = {0}) then return; end if;\n"
        "{1}insert into @schema@.migration values ({0});\nend $migration$;\n",
        version, text);
  }

  [[nodiscard]] std::string routines() const override {
    std::string script;
    for (const std::string_view folder : {"internal", "api", "pump", "admin", "views"}) {
      for (const EmbeddedFile& file : files_in(folder)) script += fmt::format("\n{}", file.text);
    }
    return fmt::format("{}{}{}delete from @schema@.setting_definition;\n", script,
                       text_of("install/drop_outdated.sql"), object_list());
  }

  [[nodiscard]] std::string closing() const override { return std::string(text_of("install/finish.sql")); }

  /// Lists each `create ... @schema@.name` that begins a line.
  [[nodiscard]] std::string object_list() const {
    constexpr std::string_view kPrefix = "@schema@.";
    std::vector<std::string> rows = {"('migration', 'install')"};
    for (const EmbeddedFile& file : files()) {
      const std::string_view text = folder_of(file) == "target" ? "" : file.text;
      for (auto at = text.find("\ncreate "); at != std::string_view::npos;
           at = text.find("\ncreate ", at + 1)) {
        const std::string_view rest = text.substr(text.find(kPrefix, at) + kPrefix.size());
        rows.push_back(
            fmt::format("('{}', '{}')", rest.substr(0, rest.find_first_of(" (;\n")), folder_of(file)));
      }
    }
    return fmt::format(
        "delete from @schema@.installed_object;\n"
        "insert into @schema@.installed_object values {} on conflict do nothing;\n",
        fmt::join(rows, ",\n"));
  }
};

std::string for_target(const std::string& script, const Target& target) {
  return boost::replace_all_copy(script, "@schema@", target.quoted_schema());
}

}  // namespace

int schema_version() { return PostgresScript().version(); }

const std::string& schema_build() {
  static const std::string build = PostgresScript().build();
  return build;
}

std::string install_script(const Target& target) { return for_target(PostgresScript().install(), target); }

std::string target_script() { return PostgresScript().target(); }

std::string uninstall_script(const Target& target) {
  return for_target(PostgresScript().uninstall(), target);
}

}  // namespace dbparallel::postgres
