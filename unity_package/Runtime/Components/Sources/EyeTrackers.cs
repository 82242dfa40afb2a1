using System;
using System.Collections.Generic;
using System.Linq;

namespace Headwise
{
    /// <summary>
    /// Automatic prefers them in this order: a maker's own SDK has more samples than OpenXR passes on.
    /// </summary>
    public enum EyeTracker { Automatic, SRanipal, Varjo, Meta, OpenXR, None }

    /// <summary>
    /// The adapters in this project. Each one compiles only beside its SDK, and registers itself here.
    /// </summary>
    public static class EyeTrackers
    {
        static readonly SortedDictionary<EyeTracker, Func<IEyeSource>> Installed =
            new SortedDictionary<EyeTracker, Func<IEyeSource>> { [EyeTracker.OpenXR] = () => new OpenXREyes() };

        public static void Register(EyeTracker tracker, Func<IEyeSource> create) => Installed[tracker] = create;

        /// <summary>Null for <see cref="EyeTracker.None"/>.</summary>
        public static IEyeSource Create(EyeTracker tracker) => tracker switch
        {
            EyeTracker.None => null,
            EyeTracker.Automatic => new BestEyes(Installed.Values.Select(create => create())),
            _ when Installed.ContainsKey(tracker) => Installed[tracker](),
            EyeTracker.SRanipal => throw new HeadwiseException(
                "SRanipal needs its adapter, and Windows. In the Package Manager, import Headwise's SRanipal sample."),
            EyeTracker.Varjo => throw new HeadwiseException("Varjo needs the package com.varjo.xr, and Windows."),
            _ => throw new HeadwiseException("Meta needs the package com.meta.xr.sdk.core."),
        };
    }
}
