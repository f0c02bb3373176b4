#include "app/window/code/code_parts.h"
#include "app/window/code/code_workspace.h"
#include "gpu/trace/report.h"
#include "widgets/qt_text.h"

#include <QHeaderView>
#include <QTableView>

namespace pitchlens {
namespace {

struct Row {
    QStringList cells;
    std::optional<Severity> severity;
    SourcePlace place;
    std::optional<StepIndex> step;
};

struct Column {
    const char* title;
    int characters;
};

struct TableSpec {
    const char* name;
    std::vector<Column> columns;
    std::size_t (*count)(const CheckedCode&);
    Row (*row)(const CheckedCode&, std::size_t);
};

/// Makes each row when it is asked for, since a trace may have a million.
class RowModel : public QAbstractTableModel {
public:
    RowModel(TableSpec spec, QObject* parent) : QAbstractTableModel(parent), spec_(std::move(spec)) {}

    void show(SharedCode code) {
        beginResetModel();
        code_ = std::move(code);
        endResetModel();
    }
    Row row(const QModelIndex& index) const { return spec_.row(*code_, index.row()); }

    int rowCount(const QModelIndex& parent) const override {
        return code_ && !parent.isValid() ? static_cast<int>(spec_.count(*code_)) : 0;
    }
    int columnCount(const QModelIndex& /*parent*/) const override {
        return static_cast<int>(spec_.columns.size());
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        return role == Qt::DisplayRole && orientation == Qt::Horizontal ? spec_.columns[section].title
                                                                        : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (role == Qt::DisplayRole)
            return row(index).cells[index.column()];
        if (role == Qt::ToolTipRole)
            return plainToolTip(row(index).cells[index.column()]);
        const bool coloured = role == Qt::ForegroundRole && index.column() + 1 < columnCount({});
        const auto severity = coloured ? row(index).severity : std::nullopt;
        return severity ? colourOf(*severity) : QVariant();
    }

private:
    TableSpec spec_;
    SharedCode code_;
};

QString lineText(const SourcePlace& place) {
    if (place.line == 0)
        return {};
    // A narrow column would cut off the number, which matters more than the name.
    constexpr int longestName = 14;
    QString file = qt(std::filesystem::path(place.file).filename().string());
    if (file.size() > longestName)
        file = file.left(longestName - 2) + QChar(u'…');
    return (file.isEmpty() ? "" : file + ':') + QString::number(place.line);
}

Row stepRow(const CheckedCode& code, StepIndex index) {
    const Step& step = code.trace.steps[index];
    // Among a program's lines, one of the trace's own would mislead.
    const SourcePlace place =
        step.place.line != 0 || code.trace.recording ? step.place : SourcePlace{.line = step.traceLine};
    QString what = qt(describeStep(code.trace, code.result, index));
    if (step.recorded.repeat > 1)
        what += qformat(", {} times", grouped(step.recorded.repeat));
    if (!step.recorded.snapshots.empty())
        what = qformat("[{}] ", counted(std::ssize(step.recorded.snapshots), "snapshot")) + what;
    Row row{{lineText(place), qt(step.callName()), qt(statusOf(code.trace, code.result, index)), what},
            {},
            place,
            index};
    for (const Finding& finding : code.findingsAt(index))
        row.severity = std::max(row.severity, std::optional(finding.severity));
    return row;
}

Row findingRow(const CheckedCode& code, std::size_t index) {
    const auto& findings = code.result.findings;
    if (index >= findings.size()) {
        const Skipped& skipped = code.result.skipped[index - findings.size()];
        return {{lineText(skipped.place), "not checked", qt(skipped.reason)}, {}, skipped.place};
    }
    const Finding& finding = findings[index];
    return {{lineText(finding.place), qformat("{}: {}", name(finding.severity), name(finding.id)),
             qt(finding.message)},
            finding.severity,
            finding.place,
            finding.step};
}

QTableView* makeTable(CodeWorkspace& workspace, const TableSpec& spec) {
    auto* table = new QTableView;
    auto* model = new RowModel(spec, table);
    table->setObjectName(spec.name);
    table->setModel(model);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 6);
    QHeaderView* header = table->horizontalHeader();
    header->setStretchLastSection(true);
    header->setHighlightSections(false);
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setResizeContentsPrecision(200);

    CodeDocument& document = workspace.document();
    QObject::connect(&document, &CodeDocument::changed, table, [=, &document, columns = spec.columns] {
        model->show(document.checked());
        for (int i = 0; i + 1 < std::ssize(columns); ++i) {
            table->resizeColumnToContents(i);
            table->setColumnWidth(i,
                                  std::min(table->columnWidth(i) + 10,
                                           table->fontMetrics().averageCharWidth() * columns[i].characters));
        }
    });
    const auto choose = [=, &workspace](const QModelIndex& index) {
        if (!index.isValid() || table->property("following").toBool())
            return;
        const Row row = model->row(index);
        if (row.step)
            workspace.document().select(*row.step);
        emit workspace.placeChosen(row.place);
    };
    QObject::connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, table, choose);
    QObject::connect(table, &QTableView::clicked, table, choose);
    return table;
}

/// Moves the selection without its counting as the user's choice.
void follow(QTableView& table, std::optional<std::size_t> row) {
    table.setProperty("following", true);
    table.setCurrentIndex(row ? table.model()->index(static_cast<int>(*row), 0) : QModelIndex());
    table.setProperty("following", false);
}

} // namespace

QWidget* makeStepsTable(CodeWorkspace& workspace) {
    QTableView* table =
        makeTable(workspace, {"steps",
                              {{"Line", 24}, {"Call", 28}, {"Status", 34}, {"What it does", 0}},
                              [](const CheckedCode& code) { return code.trace.steps.size(); },
                              stepRow});
    CodeDocument& document = workspace.document();
    QObject::connect(&document, &CodeDocument::stepChanged, table,
                     [table, &document] { follow(*table, document.step()); });
    return table;
}

QWidget* makeFindingsTable(CodeWorkspace& workspace) {
    const auto count = [](const CheckedCode& code) {
        return code.result.findings.size() + code.result.skipped.size();
    };
    QTableView* table = makeTable(
        workspace, {"codeFindings", {{"Line", 24}, {"Finding", 28}, {"Cause", 0}}, count, findingRow});
    CodeDocument& document = workspace.document();
    QObject::connect(&document, &CodeDocument::stepChanged, table, [table, &document] {
        const auto own =
            document.step() ? document.checked()->findingsAt(*document.step()) : std::span<const Finding>();
        if (own.empty())
            return follow(*table, std::nullopt);
        const std::ptrdiff_t first = own.data() - document.checked()->result.findings.data(),
                             current = table->currentIndex().row();
        if (current < first || current >= first + std::ssize(own))
            follow(*table, first);
    });
    return table;
}

} // namespace pitchlens
