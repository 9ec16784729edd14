export type SettingsLayers = unknown;
