#include "workbench.h"

#include "dialogs.h"
#include "exportdialog.h"
#include "widgets/display.h"
#include "widgets/outliner.h"
#include "widgets/timeline.h"
#include "widgets/viewport.h"

#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>

#include <cgscene/document.h>

namespace cgscene {
namespace {

constexpr std::size_t mostListed = 100;

QList<QKeySequence> keys(const char* list) {
    return QKeySequence::listFromString(QLatin1String(list));
}

} // namespace

void Workbench::buildMenus() {
    buildFileMenu(menuBar()->addMenu(tr("&File")));
    buildEditMenu(menuBar()->addMenu(tr("&Edit")));
    buildViewMenu(menuBar()->addMenu(tr("&View")));
    buildToolBar();

    QMenu* window = menuBar()->addMenu(tr("&Window"));
    window->setObjectName("windowMenu");
    for (const QDockWidget* dock : findChildren<QDockWidget*>()) {
        if (dock != m_comparisonDock)
            window->addAction(dock->toggleViewAction());
    }
    window->addAction(findChild<QToolBar*>()->toggleViewAction());
    add(window, {"resetLayout", tr("&Reset Layout"), {}, Needs::Nothing}, [this] {
        const bool comparing = !m_comparisonDock->isHidden();
        restoreState(m_defaultLayout);
        m_comparisonDock->setVisible(comparing);
    });

    // Not Alt+H, which shows hidden nodes.
    QMenu* help = menuBar()->addMenu(tr("He&lp"));
    add(help, {"controls", tr("&Mouse and Keys"), keys("F1"), Needs::Nothing}, [this] { showControls(this); });
    add(help, {"about", tr("&About cgscene"), {}, Needs::Nothing}, [this] {
        QMessageBox::about(this, tr("About cgscene"),
                           tr("cgscene %1\n\nShows what is in a 3D file, says what is wrong with it, and verifies "
                              "what it writes.")
                               .arg(CGSCENE_VERSION));
    });

    auto* nodeMenu = new QMenu(this);
    for (const char* name :
         {"frameSelection", "hide", "isolate", "showAll", "", "rename", "group", "parent", "unparent", "delete"})
        *name == 0 ? void(nodeMenu->addSeparator()) : nodeMenu->addAction(action(name));
    m_outliner->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_outliner, &QWidget::customContextMenuRequested, this,
            [this, nodeMenu](const QPoint& place) { nodeMenu->popup(m_outliner->mapToGlobal(place)); });

    connect(&m_stage, &Stage::sceneChanged, this, &Workbench::enableCommands);
    connect(&m_stage, &Stage::selectionChanged, this, &Workbench::enableCommands);
    connect(&m_stage, &Stage::visibilityChanged, this, &Workbench::enableCommands);
    connect(&m_stage, &Stage::opened, this, &Workbench::suggestBoxes);
    enableCommands();
    suggestBoxes();
}

void Workbench::buildFileMenu(QMenu* menu) {
    add(menu, {"open", tr("&Open…"), keys("Ctrl+O"), Needs::Nothing, Glyph::Open}, [this] { browse(); });
    QMenu* recent = menu->addMenu(tr("Open &Recent"));
    recent->setObjectName("recentMenu");
    QMenu* scenes = menu->addMenu(tr("Open &Scene of the File"));
    scenes->setObjectName("scenesMenu");
    connect(menu, &QMenu::aboutToShow, this, [this, recent, scenes] {
        listScenes(scenes);
        recent->clear();
        for (const QString& file : recentFiles())
            recent->addAction(plainMenuText(file), this, [this, file] { open(file); });
        recent->setEnabled(!recent->isEmpty());
    });
    add(menu, {"reload", tr("Re&load"), keys("F5; Ctrl+R"), Needs::File}, [this] {
        if (confirmDiscard(this, m_document))
            m_document.reload();
    });
    menu->addSeparator();
    add(menu, {"export", tr("&Export…"), keys("Ctrl+E; Ctrl+S"), Needs::Scene, Glyph::Export},
        [this] { runModal(new ExportDialog(m_document, this)); });
    add(menu, {"savePicture", tr("Save &Picture…"), keys("F12")}, [this] { savePicture(); });
    menu->addSeparator();
    add(menu, {"compare", tr("Compare &With…"), keys("Ctrl+D")}, [this] { compare(); });
    add(menu, {"convertFolder", tr("Convert &Folder…"), {}, Needs::Nothing}, [this] { convertFolder({}); });
    menu->addSeparator();
    add(menu, {"closeWindow", tr("&Close Window"), keys("Ctrl+W; Ctrl+Q"), Needs::Nothing}, [this] { close(); });
}

/// A glTF file may hold several.
void Workbench::listScenes(QMenu* menu) {
    const SourceDocument* source = m_stage.rest() ? m_stage.rest()->scene().source.get() : nullptr;
    const int count = source ? source->otherScenes + 1 : 1;
    menu->clear();
    menu->menuAction()->setVisible(count > 1);
    for (int scene = 0; scene < std::min<int>(count, mostListed); ++scene) {
        menu->addAction(tr("Scene %1").arg(scene), this, [this, scene] {
            if (!confirmDiscard(this, m_document))
                return;
            ImportOptions options = m_document.source().options;
            options.scene = scene;
            m_document.open(m_document.source().file, options);
        });
    }
}

void Workbench::buildEditMenu(QMenu* menu) {
    QAction* undo = m_document.history().createUndoAction(this);
    QAction* redo = m_document.history().createRedoAction(this);
    for (const auto& [step, name, glyph, shortcuts] :
         {std::tuple{undo, "undo", Glyph::Undo, "Ctrl+Z"}, {redo, "redo", Glyph::Redo, "Ctrl+Shift+Z; Ctrl+Y"}}) {
        step->setObjectName(name);
        step->setIcon(icon(glyph));
        step->setShortcuts(keys(shortcuts));
        step->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        addAction(step);
        menu->addAction(step);
    }
    menu->addSeparator();
    add(menu, {"find", tr("&Find"), keys("Ctrl+F")}, [this] {
        m_outlinerDock->show();
        m_outlinerDock->raise();
        m_outliner->startSearch();
    });
    add(menu, {"selectAll", tr("Select &All"), keys("Ctrl+A")}, [this] { m_outliner->selectMatches(); });
    add(menu, {"selectNone", tr("Select N&one"), keys("Ctrl+Shift+A; Alt+A"), Needs::Selection},
        [this] { m_stage.select({}); });
    menu->addSeparator();
    addChoice(menu, "tool",
              {{"selectTool", tr("&Select"), keys("Q"), Needs::Scene, Glyph::Select},
               {"moveTool", tr("&Move"), keys("W; G"), Needs::Scene, Glyph::Move},
               {"rotateTool", tr("Ro&tate"), keys("E"), Needs::Scene, Glyph::Rotate},
               {"scaleTool", tr("S&cale"), keys("R; S"), Needs::Scene, Glyph::Scale}},
              [this](int tool) { m_viewport->setTool(Tool(tool)); });
    menu->addSeparator();
    addNodeCommands(menu);
    menu->addSeparator();
    buildSpaceMenu(menu->addMenu(tr("Si&ze and Axes")));
    add(menu, {"relink", tr("Find Missing Te&xtures…"), {}, Needs::MissingTextures}, [this] { relinkTextures(); });
}

void Workbench::addNodeCommands(QMenu* menu) {
    add(menu, {"rename", tr("Re&name"), keys("F2"), Needs::OneNode}, [this] {
        m_outlinerDock->show();
        m_outliner->renameSelection();
    });
    add(menu, {"group", tr("&Group"), keys("Ctrl+G"), Needs::Selection},
        [this] { Q_EMIT m_stage.editRequested(groupEdit(m_stage.selection())); });
    add(menu, {"parent", tr("&Parent to Last Selected"), keys("P; Ctrl+P"), Needs::TwoNodes}, [this] {
        const std::vector<int>& nodes = m_stage.selection();
        Q_EMIT m_stage.editRequested(reparentEdit({nodes.begin(), nodes.end() - 1}, nodes.back()));
    });
    add(menu, {"unparent", tr("Move to Top &Level"), keys("Shift+P; Alt+P"), Needs::Selection},
        [this] { Q_EMIT m_stage.editRequested(reparentEdit(m_stage.selection(), -1)); });
    add(menu, {"delete", tr("&Delete"), keys("Del"), Needs::Selection},
        [this] { Q_EMIT m_stage.editRequested(deleteEdit(m_stage.selection())); });
}

void Workbench::buildSpaceMenu(QMenu* menu) {
    for (const auto& [name, text, metres] : {std::tuple{"fromMillimetres", tr("Made in &Millimetres"), 0.001},
                                             {"fromCentimetres", tr("Made in &Centimetres"), 0.01},
                                             {"fromInches", tr("Made in &Inches"), 0.0254},
                                             {"fromFeet", tr("Made in &Feet"), 0.3048}})
        add(menu, {name, text}, [this, factor = metres] { editAndFrame(unitScaleEdit(factor)); });
    add(menu, {"scaleByFactor", tr("&Scale by a Factor…")}, [this] { scaleByFactor(); });
    menu->addSeparator();
    add(menu, {"fromZUp", tr("Made with &Z Up")}, [this] { editAndFrame(uprightEdit()); });
}

void Workbench::buildViewMenu(QMenu* menu) {
    add(menu, {"frameSelection", tr("&Frame Selection"), keys("F; ."), Needs::Scene, Glyph::Frame},
        [this] { m_stage.selection().empty() ? m_viewport->frameAll() : m_viewport->frame(m_stage.selectionBox()); });
    add(menu, {"frameAll", tr("Frame &All"), keys("A")}, [this] { m_viewport->frameAll(); });
    buildCameraMenu(menu->addMenu(tr("&Camera")));
    QAction* orthographic =
        add(menu, {"orthographic", tr("&Orthographic"), keys("5"), Needs::Scene, Glyph::Orthographic},
            [this] { m_viewport->setOrthographic(!m_viewport->camera().orthographic); });
    orthographic->setCheckable(true);
    orthographic->setIconVisibleInMenu(false);
    connect(m_viewport, &Viewport::cameraChanged, this,
            [this, orthographic] { orthographic->setChecked(m_viewport->camera().orthographic); });
    menu->addSeparator();
    addLookCommands(menu);
    menu->addSeparator();
    add(menu, {"hide", tr("&Hide Selection"), keys("H"), Needs::Selection},
        [this] { m_stage.setHidden(m_stage.selection(), true); });
    add(menu, {"isolate", tr("Iso&late Selection"), keys("Shift+H; /"), Needs::Selection},
        [this] { m_stage.isolateSelection(); });
    add(menu, {"showAll", tr("Sho&w All"), keys("Alt+H"), Needs::HiddenNodes}, [this] { m_stage.showAll(); });
    menu->addSeparator();
    add(menu, {"play", tr("&Play or Pause"), keys("Space"), Needs::Clips}, [this] { m_timeline->togglePlaying(); });
}

void Workbench::buildCameraMenu(QMenu* menu) {
    const std::vector<std::pair<Command, glm::dvec3>> sides{
        {{"front", tr("&Front"), keys("1")}, {0, 0, 1}}, {{"back", tr("&Back"), keys("Ctrl+1")}, {0, 0, -1}},
        {{"right", tr("&Right"), keys("3")}, {1, 0, 0}}, {{"left", tr("&Left"), keys("Ctrl+3")}, {-1, 0, 0}},
        {{"top", tr("&Top"), keys("7")}, {0, 1, 0}},     {{"bottom", tr("B&ottom"), keys("Ctrl+7")}, {0, -1, 0}}};
    for (const auto& side : sides)
        add(menu, side.first, [this, direction = side.second] { m_viewport->lookFrom(direction); });
    menu->addSeparator();
    add(menu, {"nextCamera", tr("&Next Camera of the File"), keys("0"), Needs::Cameras}, [this] {
        const std::vector<int> nodes = lensNodes();
        const auto next = std::ranges::upper_bound(nodes, m_viewport->lensNode());
        m_viewport->lookThrough(next == nodes.end() ? nodes.front() : *next);
    });
    connect(menu, &QMenu::aboutToShow, this, [this, menu, fixed = menu->actions().size()] {
        qDeleteAll(menu->actions().mid(fixed));
        std::vector<int> nodes = lensNodes();
        nodes.resize(std::min(nodes.size(), mostListed));
        for (const int node : nodes) {
            menu->addAction(icon(Glyph::Camera), plainMenuText(nodeTitle(m_stage.rest()->scene(), node)), this,
                            [this, node] { m_viewport->lookThrough(node); });
        }
    });
}

void Workbench::addLookCommands(QMenu* menu) {
    const auto changeLook = [this](const auto& change) {
        Viewport::Look look = m_viewport->look();
        change(look);
        m_viewport->setLook(look);
    };
    addChoice(menu->addMenu(tr("&Shading")), "shading",
              {{"lit", tr("&Lit")},
               {"clay", tr("&Clay")},
               {"normals", tr("&Normals")},
               {"wireframe", tr("&Wireframe")},
               {"uvChecker", tr("&UV Checker")},
               {"backFaces", tr("&Back Faces")},
               {"nodeColors", tr("C&olour per Node")}},
              [changeLook](int shading) { changeLook([=](auto& look) { look.shading = Shading(shading); }); });
    const auto addOverlay = [&](const Command& command, bool byDefault, bool Overlays::*overlay) {
        addSwitch(menu, command, byDefault,
                  [=](bool on) { changeLook([=](auto& look) { look.overlays.*overlay = on; }); });
    };
    addOverlay({"instanceBoxes", tr("&Instance Boxes"), keys("B"), Needs::Scene, Glyph::InstanceBoxes}, false,
               &Overlays::instanceBoxes);
    addOverlay({"subtreeBoxes", tr("S&ubtree Boxes"), keys("Shift+B"), Needs::Scene, Glyph::SubtreeBoxes}, false,
               &Overlays::subtreeBoxes);
    addOverlay({"tightBoxes", tr("&Tight Boxes"), keys("T")}, false, &Overlays::tightBoxes);
    addOverlay({"grid", tr("&Grid"), keys("Shift+G"), Needs::Scene, Glyph::Grid}, true, &Overlays::grid);
    addOverlay({"axes", tr("A&xes")}, false, &Overlays::axes);
    addSwitch(menu, {"figure", tr("Perso&n for Scale"), keys("M"), Needs::Scene, Glyph::Figure}, false,
              [changeLook](bool on) { changeLook([=](auto& look) { look.figure = on; }); });
}

} // namespace cgscene
