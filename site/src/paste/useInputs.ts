import { useMemo, useRef, useState } from "preact/hooks";
import type { Config, OS, Report } from "../api.gen";
import type { Site, Subject } from "../sources/site";
import { type ReadFile, readFiles } from "./files";
import { findEarlierCopy, type Input, isBlank, isPaste, newPaste, withChange, withFile } from "./inputs";

/** All that the visitor has given at one time. `request.configs` has the config of each of `inputs`. */
export interface Given {
  inputs: Input[];
  request: Subject;
}

/** A report with what it was made from. */
export interface Mapped {
  given: Given;
  report: Report;
}

/** What the visitor should know of the files that they added last. */
interface Notices {
  errors: string[];
  /** The earlier copies that an edited file has replaced. */
  replaced: Input[];
}

const noNotices: Notices = { errors: [], replaced: [] };

function detectOS(): OS {
  if (navigator.userAgent.includes("Windows")) return "windows";
  if (navigator.userAgent.includes("Mac")) return "darwin";
  return "linux";
}

export type Inputs = ReturnType<typeof useInputs>;

/** The visitor's pastes, files and choices. They are only in memory. `given` is undefined while there are none. */
export function useInputs(site: Site) {
  const [list, setList] = useState(() => [newPaste()]);
  const [tickedIds, setTickedIds] = useState<string[]>([]);
  const [runtimeId, setRuntimeId] = useState("");
  const [os, setOS] = useState(detectOS);
  const [notices, setNotices] = useState(noNotices);
  // Adding files waits for them to be read, and the list may change meanwhile.
  const latestList = useRef(list);
  const lastAdding = useRef(Promise.resolve());
  const update = (change: (inputs: Input[]) => Input[]) => {
    latestList.current = change(latestList.current);
    setList(latestList.current);
  };

  const given = useMemo((): Given | undefined => {
    const inputs = list.filter((input) => !isBlank(input));
    if (inputs.length + tickedIds.length === 0) return undefined;
    return { inputs, request: { configs: inputs.map(({ config }) => config), ticked: tickedIds, for: runtimeId, os } };
  }, [list, tickedIds, runtimeId, os]);

  async function identify(config: Config) {
    // If the core has not loaded, the report says so.
    const report = await site.ask("report", { configs: [config], for: runtimeId }).catch(() => undefined);
    return report?.files[0];
  }

  async function addReadFiles(read: ReadFile[], errors: string[]) {
    // Two files of one drop are never copies of each other.
    let earlier = latestList.current;
    const replaced: Input[] = [];
    for (const file of read) {
      const copy = await findEarlierCopy(earlier, file, identify);
      earlier = earlier.filter((input) => input !== copy);
      update((inputs) => (copy ? withChange(inputs, copy.id, { bytes: file.bytes }) : withFile(inputs, file)));
      if (copy && copy.config.bytes !== file.bytes) replaced.push(copy);
    }
    setNotices({ errors, replaced });
  }

  return {
    list,
    given,
    notices,
    tickedIds,
    setTickedIds,
    runtimeId,
    setRuntimeId,
    os,
    setOS,
    change: (id: number, config: Config) => update((inputs) => withChange(inputs, id, config)),
    /** Keeps the agent that was chosen for the old text, unless the new one is empty or is surely another's. */
    async replaceText({ id, config }: Input, text: string) {
      update((inputs) => withChange(inputs, id, { text }));
      if (!config.runtime) return;
      const isOthers = text === "" || (await identify({ text }))?.basis === "content";
      if (isOthers) update((inputs) => withChange(inputs, id, { runtime: undefined }));
    },
    addPaste: () => update((inputs) => [...inputs, newPaste()]),
    addFiles(files: File[]) {
      const reading = readFiles(files);
      lastAdding.current = lastAdding.current.then(async () => {
        const { read, errors } = await reading;
        await addReadFiles(read, errors);
      });
    },
    /** Takes a replacement back: the earlier copy returns, and the new file is listed beside it. */
    keepBoth(copy: Input) {
      const bytes = list.find(({ id }) => id === copy.id)?.config.bytes ?? "";
      update((inputs) => withFile(withChange(inputs, copy.id, copy.config), { name: copy.name ?? "", bytes }));
      setNotices({ ...notices, replaced: notices.replaced.filter((other) => other !== copy) });
    },
    remove(id: number) {
      const others = list.filter((input) => input.id !== id);
      // There is always a box to paste into.
      update(() => (others.some(isPaste) ? others : [newPaste(), ...others]));
      setNotices(noNotices);
    },
    clear() {
      update(() => [newPaste()]);
      setTickedIds([]);
      setNotices(noNotices);
    },
  };
}
