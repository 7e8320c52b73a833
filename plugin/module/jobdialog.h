#pragma once

#include "widgets/findings.h"
#include "widgets/task.h"

#include <QCoreApplication>
#include <QDialog>

class QDialogButtonBox;
class QFormLayout;
class QLabel;

namespace cgscene {

/// A form, a verdict with its findings, and a button that starts work which can be watched and stopped.
class JobDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(cgscene::JobDialog)

public:
    /// Stops the work if it is running, and closes the dialog if not.
    void reject() override;

protected:
    JobDialog(const QString& title, const QString& startLabel, QWidget* parent);

    virtual void start() = 0;
    virtual void stopped() = 0;
    /// Whether the dialog counts as accepted when it is closed.
    virtual bool succeeded() const { return false; }

    void showVerdict(Glyph glyph, const QString& text);
    QFormLayout& form() { return *m_form; }
    FindingsList& findings() { return *m_findings; }
    QDialogButtonBox& buttons() { return *m_buttons; }
    QPushButton& startButton() { return *m_start; }
    Task& job() { return m_job; }

private:
    QFormLayout* m_form;
    QLabel* m_mark;
    QLabel* m_verdict;
    FindingsList* m_findings;
    QDialogButtonBox* m_buttons;
    QPushButton* m_start;
    Task m_job;
};

} // namespace cgscene
