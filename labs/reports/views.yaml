# The report, in the words of a lab. names.py says what the formulas can read.
summary:
  show:
    - tiles:
        Rows: {value: n, note: "{positives} positive, {n - positives} negative"}
        Base rate: {value: base_rate, format: .1%, note: of the rows are positive}
        ROC AUC: {value: roc_auc, format: .3f, note: "{auc_interval}"}
        Average precision: {value: average_precision, format: .3f, note: "chance scores {base_rate:.3f}"}
  verdicts:
    - when: not defined(roc_auc)
      tone: warn
      say: >
        **Every row has the same label,** so there is nothing to rank. Check the label column and the positive label.
    - when: auc_high < 0.5
      tone: bad
      say: >
        **These scores rank backwards:** worse than chance. The positive label or the end of the score is probably the
        wrong way round.
    - when: not auc_low > 0.5
      tone: warn
      say: "**These rows cannot tell this model from chance.** The interval of its AUC does not clear 0.5."
    - when: roc_auc == 1
      tone: warn
      say: >
        **Every positive outranks every negative.** That is rare: check that the model never saw these rows or their
        labels.

readout: "{m.flagged} flagged, **cost {total}**"

decision:
  show:
    - matrix:
        of: m
        title: What happens *to the {n} rows*
        rows: [Flagged, Not flagged]
        columns: [Positive, Negative]
        cells:
          tp: {note: no cost}
          fp: {note: "{fp} each = {fp * m.fp}", tone: '"bad" if fp > fn else "warn"'}
          fn: {note: "{fn} each = {fn * m.fn}", tone: '"bad" if fn > fp else "warn"'}
          tn: {note: no cost}
    - curve:
        title: What it costs *at each threshold*
        x: thresholds
        y: costs
        mark: [t, total]
        x_label: Threshold
        y_label: Cost
        mark_label: Costs {total}
        lines: {"No model {no_model}": no_model}
    - tiles:
        Accuracy: {value: m.accuracy, format: .3f, note: "{interval.accuracy}"}
        Precision: {value: m.precision, format: .3f, note: "{interval.precision}"}
        Recall: {value: m.recall, format: .3f, note: "{interval.recall}"}
        False positive rate: {value: m.fpr, format: .3f, note: "{interval.fpr}"}
        F1: {value: m.f1, format: .3f, note: "{interval.f1}"}
        Cost: {value: total, lead: true, note: "{interval.cost}"}
  verdicts:
    - when: is_cheapest and not model_helps
      tone: warn
      say: "**No threshold beats using no model.** At these prices, flagging {no_model_flags} costs {no_model}."
    - when: is_cheapest
      tone: good
      say: >
        **No threshold is cheaper.** It costs {total}, against {no_model} for flagging {no_model_flags}. It was picked on
        these same rows, so expect it to do somewhat worse on new ones.
    - when: total > no_model
      tone: bad
      say: >
        **Dearer than using no model.** Flagging {no_model_flags} costs {no_model}. The cheapest threshold is
        {cheapest}, at a cost of {least}.
    - tone: warn
      say: >
        **{total - least} more than it need cost.** The cheapest threshold is {cheapest}, at a cost of {least}. Flagging
        {no_model_flags} costs {no_model}.

ranking:
  show:
    - curve:
        title: ROC curve *recall against false positive rate*
        series:
          Your model: {x: roc.x, y: roc.y, fill: true, mark: [m.fpr, m.recall]}
          Chance: {x: "[0, 1]", y: "[0, 1]"}
        x_label: False positive rate
        y_label: Recall
        mark_label: Recall {m.recall:.3f} at a rate of {m.fpr:.3f}
    - curve:
        title: Precision-recall curve *precision against recall*
        series:
          Your model: {x: precision_recall.x, y: precision_recall.y, mark: [m.recall, m.precision]}
          Chance: {x: "[0, 1]", y: "[base_rate, base_rate]"}
        x_label: Recall
        y_label: Precision
        mark_label: Precision {m.precision:.3f} at a recall of {m.recall:.3f}

# Once for each way of grouping the rows.
subgroups:
  show:
    - table:
        title: By {by} *recall gap {recall_gap:.3f}, accuracy gap {accuracy_gap:.3f}*
        columns:
          Group: g.name
          Recall: {value: g.recall, format: .3f}
          FP rate: {value: g.fpr, format: .3f}
          Precision: {value: g.precision, format: .3f}
          Accuracy: {value: g.accuracy, format: .3f}
          Baseline: {value: g.baseline, format: .3f}
          ROC AUC: {value: g.roc_auc, format: .3f}
          Rows: g.n
          Base rate: {value: g.base_rate, format: .1%}

brier:
  show:
    - tiles:
        Brier score: {value: brier, format: .4f, note: "the mean squared error, so lower is better"}
        With no model: {value: "base_rate * (1 - base_rate)", format: .4f, note: giving every row the base rate}

calibration:
  show:
    - curve:
        title: Calibration curve *share positive against predicted probability*
        series:
          Your model: {x: bins.predicted, y: bins.observed, dots: true}
          Perfect: {x: "[0, 1]", y: "[0, 1]"}
        x_label: Predicted probability
        y_label: Share positive
    - table:
        title: The same, *bin by bin*
        columns:
          Probability: bins.name
          Rows: bins.n
          Predicted: {value: bins.predicted, format: .3f}
          Observed: {value: bins.observed, format: .3f}
