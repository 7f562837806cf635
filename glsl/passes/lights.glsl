// Sums a file's lights before the style sees them, so that it draws one edge to the shade and not one for each.

// `position` is relative to the eye. Only the first light, the key, is shadowed.
Surface pass_with_all_lights(Surface surface, vec3 position) {
    vec3 from_key = vec3(0.0), from_others = vec3(0.0);
    for (int index = 0; index < PASS_LIGHTS; index++) {
        vec4 place = frame.light_places[index], power = frame.light_powers[index];
        vec3 toward = place.xyz - position * place.w;
        float squared = max(dot(toward, toward), 1e-20);
        toward *= inversesqrt(squared);
        // KHR_lights_punctual's falloffs, with distance and across a spot.
        float reach = squared * power.w, cone = clamp(dot(frame.light_cones[index], vec4(toward, 1.0)), 0.0, 1.0);
        vec3 arriving = power.rgb * (clamp(1.0 - reach * reach, 0.0, 1.0) * cone * cone / squared);
        float facing = dot(surface.normal, toward);
        if (index == 0) {
            surface.light = toward;
            surface.facing = facing;
            from_key = arriving * (max(facing, 0.0) * surface.sunlit);
        } else {
            from_others += arriving * max(facing, 0.0);
        }
    }
    vec3 sum = from_key + from_others;
    float level = max_channel(sum), unshadowed = smoothstep(0.0, 0.2, max_channel(from_others));
    surface.facing = min(level, 1.0) + min(surface.facing, 0.0) * (1.0 - unshadowed);
    surface.sunlit = max(surface.sunlit, unshadowed);
    // A little white keeps a red thing under a blue light from printing as a blot.
    vec3 hue = mix(vec3(1.0), sum / max(level, 1e-6), 0.9 * smoothstep(0.0, 0.2, level));
    surface.color *= hue;
    surface.painted *= hue;
    return surface;
}
