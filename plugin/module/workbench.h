#pragma once

#include "scenedocument.h"
#include "widgets/icons.h"

#include <QCoreApplication>
#include <QMainWindow>

class QStackedWidget;

namespace cgscene {

class Comparison;
class Notices;
class Outliner;
class Problems;
class Timeline;
class Viewport;

/// The view of a document: the viewport with its panels and commands. workbenchmenus.cpp lists the commands.
class Workbench : public QMainWindow {
    Q_DECLARE_TR_FUNCTIONS(cgscene::Workbench)

public:
    Workbench(SceneDocument& document, QWidget* parent);
    ~Workbench() override;

    /// Asks which file to open.
    void browse();

    QSize sizeHint() const override { return {1360, 820}; }

protected:
    void showEvent(QShowEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// What a command cannot be given without.
    enum class Needs {
        Nothing,
        File,
        Scene,
        Selection,
        OneNode,
        TwoNodes,
        HiddenNodes,
        MissingTextures,
        Clips,
        Cameras
    };

    struct Command {
        const char* name;
        QString text;
        QList<QKeySequence> keys = {};
        Needs needs = Needs::Scene;
        std::optional<Glyph> glyph = {};
    };

    void buildCenter();
    void buildDocks();
    QDockWidget* addDock(const char* name, const QString& title, Qt::DockWidgetArea area, QWidget* content);
    void afterAttempt();

    void open(const QString& file);
    void convertFolder(const QString& folder);
    void compare();
    void savePicture();
    void relinkTextures();
    void scaleByFactor();
    void editAndFrame(const Edit& edit);

    void buildMenus();
    QAction* add(QMenu* menu, const Command& command, const std::function<void()>& act);
    /// A setting that is on or off, and remembered.
    QAction* addSwitch(QMenu* menu, const Command& command, bool byDefault, const std::function<void(bool)>& set);
    /// Settings of which one is on, and remembered.
    void addChoice(QMenu* menu, const char* name, const std::vector<Command>& commands,
                   const std::function<void(int)>& set);
    void buildFileMenu(QMenu* menu);
    void listScenes(QMenu* menu);
    void buildEditMenu(QMenu* menu);
    void addNodeCommands(QMenu* menu);
    void buildSpaceMenu(QMenu* menu);
    void buildViewMenu(QMenu* menu);
    void buildCameraMenu(QMenu* menu);
    void addLookCommands(QMenu* menu);
    void suggestBoxes();
    void buildToolBar();
    QAction* action(const char* name) const;
    std::vector<int> lensNodes() const;
    bool has(Needs needs) const;
    void enableCommands();

    SceneDocument& m_document;
    Stage& m_stage;
    Notices* m_notices;
    Viewport* m_viewport;
    Timeline* m_timeline;
    Outliner* m_outliner;
    Problems* m_problems;
    Comparison* m_comparison;
    QStackedWidget* m_pages = nullptr;
    QDockWidget* m_outlinerDock = nullptr;
    QDockWidget* m_problemsDock = nullptr;
    QDockWidget* m_comparisonDock = nullptr;
    QByteArray m_defaultLayout;
    std::vector<std::pair<QAction*, Needs>> m_commands;
    bool m_wasShown = false;
    Task m_saving;
};

} // namespace cgscene
