#pragma once

#include "batch/batch.h"
#include "jobdialog.h"

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace cgscene {

/// File > Convert Folder: a verdict for each model, failures first, and the way to the picture report.
class FolderDialog : public JobDialog {
    Q_DECLARE_TR_FUNCTIONS(cgscene::FolderDialog)

public:
    FolderDialog(const QString& folder, QWidget* parent);

protected:
    void start() override;
    void stopped() override;

private:
    /// What the work has finished, until the dialog next looks.
    struct Inbox;

    void addFolderRow(const QString& label, QLineEdit* field);
    void showArrivals();
    void showResult(const BatchResult& result);

    QLineEdit* m_input;
    QLineEdit* m_output;
    QComboBox* m_format;
    QCheckBox* m_dropTextures;
    QPushButton* m_openReport;
    QString m_report;
    std::shared_ptr<Inbox> m_inbox;
};

} // namespace cgscene
