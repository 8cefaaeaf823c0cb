#include "backend/postgres/targets/target_access.h"

#include <algorithm>
#include <array>

#include "backend/postgres/client/connection.h"
#include "core/error.h"

namespace dbparallel::postgres {

void check_target_url(const std::string& url) {
  const std::optional<Parameters> parameters = parse_parameters(url);
  if (!parameters || url.find("://") == std::string::npos || !parameters->contains("dbname"))
    throw Error(Error::Kind::Usage, "a target's URL must be like postgresql://host:5432/database");
  // Part of a password with a bare @ or / ends up elsewhere.
  const bool has_stray_part = std::ranges::any_of(std::array{"host", "port", "dbname"}, [&](const char* key) {
    return parameters->contains(key) && parameters->at(key).find('@', 1) != std::string::npos;
  });
  if (parameters->contains("password") || parameters->contains("sslpassword") || has_stray_part) {
    throw Error(Error::Kind::Usage,
                "a target's URL must hold no password. Put each role's password in the pump's password file");
  }
}

std::string admin_login(const std::string& url, const Parameters& home) {
  return parse_parameters(url).value_or(Parameters()).try_emplace("user", home.at("user")).first->second;
}

Parameters target_parameters(const std::string& url, const std::string& login, const Parameters& home,
                             const std::string& application_name) {
  // libpq refuses a login with these, before it reaches for any server.
  static const Parameters kUnreadable = {{"sslmode", "the target's URL is not valid"}};
  Parameters parameters =
      with_pump_defaults(allowing_replica(parse_parameters(url).value_or(kUnreadable)), application_name);
  parameters["user"] = LoginName(login).name;
  const auto is_as_at_home = [&](const char* key, const char* usual) {
    return home.contains(key) && home.at(key) == (parameters.contains(key) ? parameters.at(key) : usual);
  };
  if (home.contains("passfile")) parameters.try_emplace("passfile", home.at("passfile"));
  if (home.contains("password") && is_as_at_home("user", "") && is_as_at_home("host", "") &&
      is_as_at_home("port", "5432") && !parameters.contains("hostaddr"))
    parameters["password"] = home.at("password");
  return parameters;
}

}  // namespace dbparallel::postgres
