import type { ComponentChildren } from "preact";
import { AuditView } from "./AuditView";
import type { Page } from "./api.gen";
import { CostView } from "./cost/CostView";
import type { TestCall } from "./permissions/CallTester";
import { PermissionsView } from "./permissions/PermissionsView";
import { ProposalsView } from "./proposals/ProposalsView";
import type { Scene } from "./scene";
import { SetupView } from "./setup/SetupView";
import type { WebServer } from "./sources/web";
import { currentView } from "./views";
import { UnreadView } from "./Warnings";

interface Props {
  scene: Scene;
  page: Page;
  testCall: TestCall;
  /** Set only under "ambit web". */
  server?: WebServer;
  /** The first view, which has the map. It differs from source to source. */
  children: ComponentChildren;
}

export function CurrentView({ scene, page, testCall, server, children }: Props) {
  const view = currentView(scene);
  if (view.showsOnlyRecords && page.records_unread) return <UnreadView name={view.name} />;
  switch (view.id) {
    case "setup":
      return <SetupView scene={scene} page={page} server={server} />;
    case "permissions":
      return <PermissionsView scene={scene} page={page} testCall={testCall} server={server} />;
    case "cost":
      return <CostView scene={scene} page={page} />;
    case "audit":
      return <AuditView scene={scene} audit={page.account.audit} />;
    case "proposals":
      return <ProposalsView scene={scene} page={page} server={page.changeable ? server : undefined} />;
    default:
      return children;
  }
}
