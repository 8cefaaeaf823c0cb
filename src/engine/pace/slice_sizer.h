#pragma once

#include "core/slice.h"

namespace dbparallel {

/// Sizes one task's slices by how long its last ones took.
class SliceSizer {
 public:
  /// Short enough that a session which meets a locked row hardly notices, and long enough to make the cost of
  /// a transaction small.
  static constexpr Duration kTarget = std::chrono::milliseconds(40);

  [[nodiscard]] SliceSize next() const;
  void learn(const SliceReport& report, Duration elapsed);
  /// For the loop's next range, whose rows may be slower.
  [[nodiscard]] SliceSizer cautious() const;
  /// Whether the slice that it has just learnt from shows the loop's pace, and not just the cost of a
  /// transaction.
  [[nodiscard]] bool was_full_size(const SliceReport& report) const;

 private:
  [[nodiscard]] Duration target() const;
  [[nodiscard]] double most_rows() const;
  [[nodiscard]] bool is_probe_due() const;

  double rows_ = 1;
  unsigned slices_ = 0;
  /// What a slice costs however small it is, such as a join's scan of another table.
  Duration fixed_cost_{};
};

}  // namespace dbparallel
