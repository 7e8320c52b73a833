#pragma once

#include <cgscene/document.h>

namespace cgscene {

/// A new, empty document behind the SDK's interface.
std::unique_ptr<sdk::Document> makeHostDocument();

/// The workbench as a modal dialog. Null if it is cancelled.
sdk::SnapshotPtr runImportDialog(QWidget* parent, const QString& file);

} // namespace cgscene
