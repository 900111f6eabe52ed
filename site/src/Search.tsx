import { useRef, useState } from "preact/hooks";
import type { ChartNode } from "./api.gen";
import type { Graph } from "./graph";
import { selectAndFocus } from "./panel/SelectionBar";
import type { Scene } from "./scene";
import { useKeys } from "./useKeys";
import { describeState, kindName } from "./words";

const maxResults = 8;

/** The nodes whose name or id holds the lower-case `query`, and then those whose description does. */
function searchNodes(graph: Graph, query: string) {
  if (!query) return [];
  const matches = (text: string) => text.toLowerCase().includes(query);
  const byName = graph.chart.nodes.filter((node) => matches(`${node.name} ${node.id}`));
  const byDescription = graph.chart.nodes.filter((node) => matches(graph.detail(node.id)?.description ?? ""));
  const distinct = new Set([...byName, ...byDescription]);
  return [...distinct].slice(0, maxResults);
}

export function Search({ scene }: { scene: Scene }) {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [activeIndex, setActiveIndex] = useState(0);
  useKeys({ "/": () => input.current?.focus() });

  const query = text.trim().toLowerCase();
  const results = searchNodes(scene.graph, query);
  const hasResults = results.length > 0;

  const changeText = (newText: string) => {
    setText(newText);
    setActiveIndex(0);
  };
  const moveActive = (step: 1 | -1) => {
    setActiveIndex(hasResults ? (activeIndex + step + results.length) % results.length : 0);
  };
  const close = () => {
    setText("");
    input.current?.blur();
  };
  const choose = (node?: ChartNode) => {
    close();
    if (node) selectAndFocus(scene, node.id);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    switch (event.key) {
      case "ArrowDown":
        moveActive(1);
        break;
      case "ArrowUp":
        moveActive(-1);
        break;
      case "Enter":
        if (!hasResults) return;
        choose(results[activeIndex]);
        break;
      case "Escape":
        close();
        break;
      default:
        return;
    }
    event.preventDefault();
  };

  return (
    <div class="search">
      <input
        ref={input}
        role="combobox"
        aria-label="Search the map"
        aria-expanded={hasResults}
        aria-controls="found"
        aria-activedescendant={hasResults ? `found-${activeIndex}` : undefined}
        placeholder="Search  /"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => changeText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onBlur={() => setText("")}
      />
      <div id="found" class="found" role="listbox" aria-label="Matches" hidden={!hasResults}>
        {results.map((node, i) => (
          <div
            key={node.id}
            id={`found-${i}`}
            role="option"
            tabIndex={-1}
            aria-selected={i === activeIndex}
            onMouseDown={() => choose(node)}
          >
            {node.name}
            <small>
              {kindName(node.kind)}, {describeState(scene.graph, node)}
            </small>
          </div>
        ))}
      </div>
      {query && !hasResults && (
        <p class="found" role="status">
          Nothing on the map has that name.
        </p>
      )}
    </div>
  );
}
