import { Dialog } from "./Dialog";
import { TermList } from "./ViewParts";

const mapTerms = {
  Capability: "A box. It is one thing that an agent can do, such as run a shell or search the web.",
  Era: "A column, or in the list a group. Eras run from the basics to what it takes to run a product.",
  Reached: "A filled box. The capability has a provider and all its prerequisites.",
  "Next step": "A bright ring, with the setup time. The capability lacks only a provider.",
  Blocked: "A dashed box. A prerequisite is missing.",
  Proven: "A ✓ marks a capability that passed its check in the last 30 days. “ambit verify” runs the checks.",
  Failing: "A ! marks a capability that is configured but failed its check. Those that require it are “held up”.",
  Keystone: "A ◆ marks the capabilities that the most others depend on.",
  Lines: "A line runs from a prerequisite to what needs it. Optional ones are dotted, and appear on selection.",
};

/** What only the full page has, and a snapshot lacks. */
const pageTerms = {
  "Not loaded": "An amber box. The capability is configured only in a file that its agent rejects.",
  Lenses:
    "Attention marks what interrupts you most. Authority marks what you let run unattended, " +
    "and where an agent's own settings are looser than that.",
};

const shortcuts = [
  { keys: ["/"], action: "Search" },
  { keys: ["←", "↑", "→", "↓"], action: "Move between capabilities" },
  { keys: ["+", "-", "0"], action: "Zoom in, out, and to fit" },
  { keys: ["1", "2", "3"], action: "Standard, Attention and Authority lens", needsPage: true },
  { keys: ["[", "]"], action: "Previous and next view", needsPage: true },
  { keys: ["Esc"], action: "Close what was opened last" },
  { keys: ["?"], action: "This help" },
];

export function HelpDialog({ isSnapshot, close }: { isSnapshot: boolean; close: () => void }) {
  const available = shortcuts.filter(({ needsPage }) => !(needsPage && isSnapshot));
  return (
    <Dialog title="Reading the map" close={close}>
      <TermList terms={isSnapshot ? mapTerms : { ...mapTerms, ...pageTerms }} />
      <h3>Keys</h3>
      <dl class="terms">
        {available.map(({ keys, action }) => (
          <div key={action}>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{action}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
