#include "backend/postgres/sessions/batch_checks.h"

#include <gtest/gtest.h>

namespace dbparallel::postgres {
namespace {

struct SharedChecks : testing::Test {
  static TimePoint at(int milliseconds) {
    return TimePoint() + std::chrono::milliseconds(1000 + milliseconds);
  }

  SharedChecks() { checks.note_passed(checks.claim("ann", at(-1), at(0))); }

  BatchChecks checks;
};

TEST_F(SharedChecks, ServeOnlyTasksThatWereReadBefore) {
  EXPECT_FALSE(checks.claim("ann", at(-1), at(2)).of_catalog);
  EXPECT_TRUE(checks.claim("ann", at(1), at(2)).of_catalog);
}

TEST_F(SharedChecks, AreRenewedByOneBatchAndDoNotLastWithoutThat) {
  for (const int time : {5, 10, 15}) {
    EXPECT_TRUE(checks.claim("ann", at(-1), at(time)).of_catalog);
    EXPECT_FALSE(checks.claim("ann", at(-1), at(time + 1)).of_catalog);
  }
  EXPECT_TRUE(checks.claim("ann", at(-1), at(20)).of_catalog);
  EXPECT_TRUE(checks.claim("ann", at(-1), at(21)).of_catalog);
}

TEST_F(SharedChecks, CoverOnlySessionsWithTheSameStamp) {
  EXPECT_EQ(checks.claim("ann", at(-1), at(1)).session_stamp, "");
  const BatchChecks::Check other = checks.claim("bob", at(-1), at(1));
  EXPECT_EQ(other.session_stamp, "bob");
  checks.note_passed(other);
  EXPECT_EQ(checks.claim("bob", at(-1), at(2)).session_stamp, "");
  checks.note_passed(checks.claim("ann", at(-1), at(6)));
  EXPECT_EQ(checks.claim("bob", at(-1), at(7)).session_stamp, "bob");
}

TEST_F(SharedChecks, DoNotCountIfSentBeforeAPossibleChange) {
  const BatchChecks::Check under_way = checks.claim("ann", at(-1), at(6));
  checks.forget();
  checks.note_passed(under_way);
  EXPECT_TRUE(checks.claim("ann", at(-1), at(7)).of_catalog);
}

}  // namespace
}  // namespace dbparallel::postgres
