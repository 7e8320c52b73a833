#pragma once

#include "jobdialog.h"
#include "scenedocument.h"

#include <QTimer>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace cgscene {

/// Shows what an export would lose, writes it, and says whether it was verified. Accepted if a file was written.
class ExportDialog : public JobDialog {
    Q_DECLARE_TR_FUNCTIONS(cgscene::ExportDialog)

public:
    ExportDialog(SceneDocument& document, QWidget* parent);

protected:
    void start() override;
    void stopped() override;
    bool succeeded() const override { return m_written; }

private:
    void buildForm();
    QString suggestedTarget() const;
    /// The typed name, with the format's extension unless it has one.
    QString target() const;
    void followFormat();
    void followName();
    void run(Task& task, bool dryRun);
    void showForecast(const Exported& exported);
    void showOutcome(const Exported& exported);
    void list(const Exported& exported);

    SceneDocument& m_document;
    QLineEdit* m_file;
    QComboBox* m_format;
    QComboBox* m_scope;
    QCheckBox* m_dropTextures;
    QCheckBox* m_bake;
    bool m_written = false;
    QTimer m_typing;
    Task m_forecast;
};

} // namespace cgscene
