/* SPDX-License-Identifier: GPL-2.0 */
/* A file on overlayfs. A mapping of it holds the file of the layer, and not the one opened. */
#ifndef PERF_PROBE_OVERLAY_H
#define PERF_PROBE_OVERLAY_H

#define OVERLAY_FILE	"/tmp/merged/file"
#define LAYER_FILE	"/tmp/layer/file"

/* An empty one, in a mount namespace that ends with the case; for a user, in a user namespace. */
void mount_own_tmp(void);
/* Makes both files there, a page long. */
void mount_overlay(void);
/* Maps the whole of either, privately. */
void *map_overlay_file(const char *path, int protection);

#endif
