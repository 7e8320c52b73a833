#pragma once

#include <QDialog>
#include <QPointer>
#include <QSettings>

#include <functional>

class QComboBox;
class QLineEdit;

/// The small questions that the workbench asks, and the settings that remember the answers.
namespace cgscene {

class SceneDocument;

/// Our own file, whatever the host calls itself.
class Settings : public QSettings {
public:
    Settings() : QSettings(IniFormat, UserScope, QStringLiteral("cgscene"), QStringLiteral("cgscene")) {}
};

/// The latest first.
QStringList recentFiles();
void rememberFile(const QString& file);

QStringList importExtensions();
QStringList exportExtensions();
/// Adds a row for each format that can be written, with its usual extension as the data.
void addExportFormats(QComboBox& choices);

// These return at once, and call back unless the user cancels.
using Chosen = std::function<void(const QString& path)>;
void chooseScene(QWidget* parent, const QString& title, const Chosen& chosen);
void chooseFolder(QWidget* parent, const QString& title, const QString& start, const Chosen& chosen);
/// The file gets the extension of `suggestion` if it is given none.
void chooseTarget(QWidget* parent, const QString& title, const QString& suggestion, const QString& filter,
                  bool asksToReplace, const Chosen& chosen);

/// The field with a Browse button beside it.
QWidget* withBrowseButton(QLineEdit* field, const std::function<void()>& browse);

/// Runs a dialog made with `new`, and deletes it, unless the host has destroyed its parent meanwhile.
int runModal(QDialog* dialog);

bool confirmReplace(QWidget* parent, const QString& file);
/// Whether the scene may go: it has no unexported edits, or the user has exported or discarded them.
bool confirmDiscard(QWidget* parent, SceneDocument& document);
void showControls(QWidget* parent);

} // namespace cgscene
