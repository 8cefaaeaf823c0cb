#pragma once

namespace dbparallel::platform {

/// Makes this process's further SCRAM logins cheaper, where the system allows that. Any thread may call it.
void prefetch_login_digest();

}  // namespace dbparallel::platform
