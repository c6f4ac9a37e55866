// The local account that Zed is shown. It holds the fields of older and newer Zeds; each ignores the other's.

export const USER_ID = 1;

const ORGANIZATION = "local";
// On the free plan Zed covers its panel with a trial offer.
const PLAN = "zed_pro";

export const ACCOUNT = {
  user: {
    id: USER_ID,
    id_v2: String(USER_ID),
    legacy_user_id: USER_ID,
    metrics_id: "local",
    username: "zcode-zed-gateway",
    github_login: "zcode-zed-gateway",
    name: null,
    avatar_url: "",
    // Staff are connected to the collaboration server at once.
    is_staff: false,
    has_connected_to_collab_once: false,
    accepted_tos_at: new Date(0).toISOString(),
  },
  feature_flags: [],
  // Without an organization a newer Zed never asks for models.
  organizations: [{ id: ORGANIZATION, name: "Local gateway", is_personal: true }],
  default_organization_id: ORGANIZATION,
  plans_by_organization: { [ORGANIZATION]: PLAN },
  configuration_by_organization: {
    [ORGANIZATION]: {
      is_zed_model_provider_enabled: true,
      is_agent_thread_feedback_enabled: false,
      is_collaboration_enabled: false,
      edit_prediction: { is_enabled: false, is_feedback_enabled: false },
    },
  },
  plan: {
    plan_v3: PLAN,
    usage: { edit_predictions: { used: 0, limit: { limited: 0 } } },
    subscription_period: null,
    trial_started_at: null,
    is_account_too_young: false,
    has_overdue_invoices: false,
  },
};
