#pragma once

#include "backend/postgres/libpq/login.h"

namespace dbparallel::postgres {

/// Throws a usage error, which does not repeat the URL, if that is unfit or holds a password.
void check_target_url(const std::string& url);

/// How the login reaches a target, given how the program reaches its home database. Roles are matched by
/// name. The password in `home` goes only to its own server, for its own login.
Parameters target_parameters(const std::string& url, const std::string& login, const Parameters& home,
                             const std::string& application_name);

/// As whom a command logs in to a target: its URL's user, or else that of `home`.
std::string admin_login(const std::string& url, const Parameters& home);

}  // namespace dbparallel::postgres
