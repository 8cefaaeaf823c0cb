#include "engine/pace/slice_sizer.h"

#include <algorithm>
#include <bit>

namespace dbparallel {
namespace {

/// After a slice of one row. A slice this small has no time limit, so that the task always gets on.
constexpr double kSecondSlice = 4;
constexpr double kFastestGrowth = 32;
constexpr double kRetreat = 16;
/// Rows that need no work pass so quickly that a slice would outgrow any bound.
constexpr double kMostRowsInTarget = 20'000;
constexpr int kFixedCostsInTarget = 5;
constexpr int kTargetsInTimeLimit = 10;
constexpr unsigned kSlicesBeforeProbe = 4;

}  // namespace

SliceSize SliceSizer::next() const {
  if (is_probe_due()) return {};
  return {static_cast<std::int64_t>(rows_),
          rows_ > kSecondSlice ? kTargetsInTimeLimit * target() : Duration::zero()};
}

void SliceSizer::learn(const SliceReport& report, Duration elapsed) {
  const bool was_probe = is_probe_due();
  ++slices_;
  if (was_probe) {
    const Duration old_target = target();
    fixed_cost_ = std::min(fixed_cost_, elapsed);
    rows_ = std::max(1.0, rows_ * to_seconds(target()) / to_seconds(old_target));
    return;
  }
  if (report.overran) {
    rows_ = std::max(1.0, rows_ / kRetreat);
    return;
  }
  if (rows_ < 2) {
    fixed_cost_ = elapsed;
    rows_ = kSecondSlice;
    return;
  }
  fixed_cost_ = std::min(fixed_cost_, elapsed);
  // The end of a range may have few rows left.
  if (report.rows < static_cast<std::int64_t>(rows_) && elapsed < target()) return;
  const double variable_cost = to_seconds(std::max({elapsed - fixed_cost_, elapsed / 20, Duration(1)}));
  const double fitting =
      static_cast<double>(report.rows) * to_seconds(target() - fixed_cost_) / variable_cost;
  // It shrinks at once. A little room may be chance, so it takes only half of that.
  const bool has_little_room = fitting > rows_ && fitting < 2 * rows_;
  rows_ = std::clamp(has_little_room ? (rows_ + fitting) / 2 : fitting, 1.0,
                     std::min(kFastestGrowth * rows_, most_rows()));
}

SliceSizer SliceSizer::cautious() const {
  SliceSizer sizer = *this;
  if (target() == kTarget) sizer.rows_ = std::max(1.0, rows_ / kRetreat);
  return sizer;
}

bool SliceSizer::was_full_size(const SliceReport& report) const {
  return !report.overran && rows_ < 2 * static_cast<double>(report.rows);
}

/// Slices that were mostly fixed cost would multiply the loop's work.
Duration SliceSizer::target() const { return std::max(kTarget, kFixedCostsInTarget * fixed_cost_); }

/// A high fixed cost may have been a stall, so one row is timed again at growing intervals.
bool SliceSizer::is_probe_due() const {
  return target() > kTarget && slices_ >= kSlicesBeforeProbe && std::has_single_bit(slices_);
}

double SliceSizer::most_rows() const {
  return kMostRowsInTarget * to_seconds(target()) / to_seconds(kTarget);
}

}  // namespace dbparallel
