// The top of the page: the result in a sentence, and the verdicts as a bar.

/** @import { Model } from "./model.js" */
import { counted, duration, el, having, number, percent } from "./dom.js";
import { cutSentence } from "./entries.js";
import { needsAction, tones } from "./model.js";

/** @param {Model} model */
export function headlineOf({ report, noun }) {
  const { scan, score, cells } = report;
  const actions = cells.filter(needsAction).length;
  const findings = `${counted(actions, noun)} ${actions === 1 ? "needs" : "need"} action`;
  if (scan?.listed) return `${counted(cells.length, noun)} listed, none run`;
  if (report.cut) return `Incomplete. ${cutSentence()}`;
  if (report.gateOutcome) return report.gateOutcome.replace(/\.$/, "").replaceAll("`", "");
  if (report.baselines.some((baseline) => baseline.failure)) return "A baseline is red";
  if (report.exitCode !== 0 && score !== null && score < (scan?.minScore ?? 0)) return `The score is below ${scan?.minScore}%`;
  if (actions > 0) return findings;
  if (cells.length === 0 || (scan && score === null && !report.shard)) return "Nothing was graded";
  if (report.exitCode !== 0) return scan ? "Too many mutants are ungraded" : "The run fails";
  if (cells.some((cell) => cell.accepted !== undefined)) return "Every finding is accepted";
  return scan ? "No mutant survived" : "Every cell got its expected verdict";
}

/** @param {Record<string, number>} counts By verdict. */
export function verdictBar(counts) {
  const shares = [...tones].reverse().filter(([verdict]) => counts[verdict] > 0).map(([verdict, tone]) => {
    const share = having(el("span", tone), { title: `${number(counts[verdict])} ${verdict}` });
    share.style.flexGrow = String(counts[verdict]);
    return share;
  });
  return el("div", "bar", ...shares);
}

/** @param {Model} model */
export function summaryParts(model) {
  const { report } = model;
  const accepted = report.cells.filter((cell) => cell.accepted !== undefined).length;
  const about = [
    counted(report.cells.length, model.noun) + (report.unselected ? `, with ${number(report.unselected)} left out` : ""),
    accepted > 0 && `${number(accepted)} accepted`,
    report.shard && `shard ${report.shard.index}/${report.shard.count}`,
    report.revision && `at ${report.revision.slice(0, 10)}${report.uncommitted ? " with uncommitted changes" : ""}`,
    report.suiteRevision && `with the suite of ${report.suiteRevision.slice(0, 10)}`,
    report.gate && `against ${report.gate.base.slice(0, 10)}`,
    duration(report.durationMs),
    report.notices.length > 0 && `${counted(report.notices.length, "notice")} under Run`,
  ];
  const [tone, sign] = report.exitCode !== 0 ? ["red", "!"] : report.complete ? ["green", "✓"] : ["grey", "–"];
  return [
    having(el("span", `status ${tone}`, sign), { "aria-hidden": true }),
    el("div", "headline", el("h1", "", headlineOf(model)), el("p", "muted", el("b", "", "reproof"), "  ·  ", about.filter(Boolean).join("  ·  "))),
    having(el("div", "score", el("div", "", el("span", "muted", report.score === null ? "No score" : `Score of ${number(report.scoredCells)} graded`), el("b", "", percent(report.score))), verdictBar(report.counts)),
      { title: "KILLED over KILLED, SURVIVED and UNREACHED" }),
  ];
}
