// How the workbench's commands are made, remembered and enabled, and the toolbar that repeats some of them.

#include "workbench.h"

#include "dialogs.h"

#include <QActionGroup>
#include <QComboBox>
#include <QMenu>
#include <QToolBar>

namespace cgscene {
namespace {

QString settingOf(const char* command) {
    return QStringLiteral("view/") + command;
}

} // namespace

std::vector<int> Workbench::lensNodes() const {
    std::vector<int> nodes;
    if (!m_stage.rest() || m_stage.rest()->scene().lenses.empty())
        return nodes;
    for (const auto& [node, attachments] : m_stage.rest()->scene().attachments) {
        if (attachments.lens >= 0)
            nodes.push_back(node);
    }
    return nodes;
}

QAction* Workbench::action(const char* name) const {
    return findChild<QAction*>(QLatin1String(name), Qt::FindDirectChildrenOnly);
}

QAction* Workbench::add(QMenu* menu, const Command& command, const std::function<void()>& act) {
    QAction* added = addAction(command.text);
    added->setObjectName(command.name);
    added->setShortcuts(command.keys);
    added->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    if (!command.keys.isEmpty())
        added->setToolTip(tr("%1 (%2)").arg(added->toolTip(), command.keys.first().toString(QKeySequence::NativeText)));
    if (command.glyph)
        added->setIcon(icon(*command.glyph));
    if (act)
        connect(added, &QAction::triggered, this, act);
    menu->addAction(added);
    m_commands.emplace_back(added, command.needs);
    return added;
}

QAction* Workbench::addSwitch(QMenu* menu, const Command& command, bool byDefault,
                              const std::function<void(bool)>& set) {
    const QString key = settingOf(command.name);
    QAction* added = add(menu, command, {});
    added->setCheckable(true);
    added->setIconVisibleInMenu(false);
    connect(added, &QAction::toggled, this, set);
    added->setChecked(Settings().value(key, byDefault).toBool());
    connect(added, &QAction::triggered, this, [key](bool on) { Settings().setValue(key, on); });
    return added;
}

void Workbench::addChoice(QMenu* menu, const char* name, const std::vector<Command>& commands,
                          const std::function<void(int)>& set) {
    const QString key = settingOf(name);
    auto* group = new QActionGroup(this);
    group->setObjectName(name);
    for (int index = 0; index < int(commands.size()); ++index) {
        QAction* added = add(menu, commands[index], [key, index, set] {
            Settings().setValue(key, index);
            set(index);
        });
        added->setCheckable(true);
        added->setIconVisibleInMenu(false);
        group->addAction(added);
    }
    const int chosen = std::clamp(Settings().value(key).toInt(), 0, int(commands.size()) - 1);
    group->actions().at(chosen)->setChecked(true);
    set(chosen);
}

bool Workbench::has(Needs needs) const {
    switch (needs) {
    case Needs::Nothing:
        return true;
    case Needs::File:
        return !m_document.source().file.isEmpty();
    case Needs::Scene:
        return m_stage.rest() != nullptr;
    case Needs::Selection:
        return !m_stage.selection().empty();
    case Needs::OneNode:
        return m_stage.selection().size() == 1;
    case Needs::TwoNodes:
        return m_stage.selection().size() > 1;
    case Needs::HiddenNodes:
        return !m_stage.hidden().empty();
    case Needs::MissingTextures:
        return m_document.missingTextureCount() > 0;
    case Needs::Cameras:
        return !lensNodes().empty();
    case Needs::Clips:
        return m_stage.rest() && !m_stage.rest()->scene().animations.empty();
    }
    return false;
}

void Workbench::enableCommands() {
    for (const auto& [command, needs] : m_commands)
        command->setEnabled(has(needs));
}

/// Until the user has chosen, boxes are on for a scene that they explain and off for one that they would bury.
void Workbench::suggestBoxes() {
    constexpr int mostNodes = 30;
    for (const char* name : {"instanceBoxes", "subtreeBoxes"}) {
        if (!Settings().contains(settingOf(name)))
            action(name)->setChecked(m_stage.rest() && m_stage.rest()->nodeCount() <= mostNodes);
    }
}

void Workbench::buildToolBar() {
    QToolBar* bar = addToolBar(tr("Toolbar"));
    bar->setObjectName("toolBar");
    bar->setMovable(false);
    bar->setIconSize({20, 20});
    const std::vector<std::vector<const char*>> groups{{"open", "export"},
                                                       {"undo", "redo"},
                                                       {"selectTool", "moveTool", "rotateTool", "scaleTool"},
                                                       {"frameSelection", "orthographic"},
                                                       {"instanceBoxes", "subtreeBoxes", "grid", "figure"}};
    for (const std::vector<const char*>& group : groups) {
        for (const char* name : group)
            bar->addAction(action(name));
        bar->addSeparator();
    }
    auto* shading = new QComboBox;
    shading->setAccessibleName(tr("Shading"));
    shading->setToolTip(tr("Shading"));
    shading->setFocusPolicy(Qt::TabFocus);
    const QActionGroup* modes = findChild<QActionGroup*>("shading");
    for (const QAction* mode : modes->actions())
        shading->addItem(mode->iconText());
    const auto follow = [modes, shading] {
        shading->setCurrentIndex(int(modes->actions().indexOf(modes->checkedAction())));
    };
    follow();
    connect(modes, &QActionGroup::triggered, shading, follow);
    connect(shading, &QComboBox::activated, modes, [modes](int index) { modes->actions().at(index)->trigger(); });
    m_commands.emplace_back(bar->addWidget(shading), Needs::Scene);
}

} // namespace cgscene
