#pragma once

#include "diagnostic.h"

#include <functional>

namespace cgscene {

/// Connects long work with whoever waits for it. Either function may be empty, and is called from any thread.
struct Progress {
    std::function<void(double share)> advanced;
    std::function<bool()> cancelled;

    void throwIfCancelled() const {
        if (cancelled && cancelled())
            fail(Code::Cancelled, tr("Cancelled."));
    }
    /// Says that a share from 0 to 1 is done, and stops the work here if it was cancelled.
    void reach(double share) const {
        throwIfCancelled();
        if (advanced)
            advanced(share);
    }
    /// For a step whose own 0 to 1 covers `from` to `to` of this work.
    Progress part(double from, double to) const {
        if (!advanced)
            return *this;
        return {[=, whole = advanced](double share) { whole(from + share * (to - from)); }, cancelled};
    }
};

} // namespace cgscene
