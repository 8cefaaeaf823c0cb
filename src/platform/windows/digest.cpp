#include "platform/digest.h"

namespace dbparallel::platform {

/// A program cannot stand in for a function that one DLL takes from another.
void prefetch_login_digest() {}

}  // namespace dbparallel::platform
