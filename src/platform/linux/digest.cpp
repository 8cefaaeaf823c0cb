// For each SCRAM login libpq hands EVP_sha256() to OpenSSL thousands of times. Since OpenSSL 3 that is a
// placeholder, and looking up the algorithm behind it takes most of the login's time. So the program defines
// that function itself, and answers with the algorithm that OpenSSL has looked up once, under the system's
// own configuration.

#include "platform/digest.h"

#include <dlfcn.h>

#include <atomic>
#include <mutex>

namespace {

std::atomic<const void*> fetched_sha256 = nullptr;

}  // namespace

extern "C" const void* EVP_sha256() {
  if (const void* fetched = fetched_sha256) return fetched;
  // OpenSSL calls this itself as it starts, when no lookup may be made.
  return reinterpret_cast<const void* (*)()>(dlsym(RTLD_NEXT, "EVP_sha256"))();
}

namespace dbparallel::platform {

void prefetch_login_digest() {
  static std::once_flag once;
  std::call_once(once, [] {
    // libpq chooses the library, and one before version 3 has no such lookups.
    using Fetch = const void* (*)(void* library, const char* algorithm, const char* properties);
    if (const auto fetch = reinterpret_cast<Fetch>(dlsym(RTLD_DEFAULT, "EVP_MD_fetch")))
      fetched_sha256 = fetch(nullptr, "SHA256", nullptr);
  });
}

}  // namespace dbparallel::platform
