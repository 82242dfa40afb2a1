using System;
using System.ComponentModel;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Text;

namespace Headwise
{
    /// <summary>
    /// Python, inside this process. pythonnet is loaded from that Python's own packages and called by reflection, so
    /// that a project needs no copy of it and compiles without it.
    /// </summary>
    /// <remarks>It is never shut down: NumPy cannot be imported twice in one process.</remarks>
    sealed class PythonHost
    {
        const string Bridge = "headwise.native.bridge", Embedding = "headwise.native.embedding";
        const string LibraryInUse = "HEADWISE_PYTHON_IN_USE";  // an environment variable outlives a domain reload
        const int ProbeMilliseconds = 60_000;

        static PythonHost running;

        readonly string executable;
        readonly Type text, objects;
        readonly MethodInfo invokeMethod;
        readonly Func<IDisposable> takeLock;
        readonly object bridge;

        public static PythonHost Start(string executable)
        {
#if ENABLE_IL2CPP && !UNITY_EDITOR
            bool generatesCode = false;
#else
            bool generatesCode = true;
#endif
            if (!generatesCode)
                throw new HeadwiseException(
                    "the Python back end cannot run under IL2CPP, because pythonnet generates code as it runs. "
                    + "Use the native back end, which takes the same model files.");
            if (running != null && running.executable != executable) throw AnotherPython(running.executable);
            return running ??= new PythonHost(executable);
        }

        PythonHost(string executable)
        {
            this.executable = executable;
            string[] facts = Probe(executable);
            string pythonnet = facts[0], library = facts[1], home = facts[2], setUp = facts[3];
            string inUse = Environment.GetEnvironmentVariable(LibraryInUse);
            if (inUse != null && inUse != library) throw AnotherPython(inUse);
            try
            {
                Assembly assembly = Assembly.LoadFrom(pythonnet);
                Type Find(string name) => assembly.GetType("Python.Runtime." + name, true);
                Type engine = Find("PythonEngine"), py = Find("Py");
                text = Find("PyString");
                objects = Find("PyObject");
                invokeMethod = objects.GetMethod("InvokeMethod", new[] { typeof(string), objects.MakeArrayType() });
                takeLock = (Func<IDisposable>)Delegate.CreateDelegate(typeof(Func<IDisposable>), py.GetMethod("GIL"));
                if (!(bool)engine.GetProperty("IsInitialized").GetValue(null))
                {
                    Find("Runtime").GetProperty("PythonDLL").SetValue(null, library);
                    if (inUse == null) engine.GetProperty("PythonHome").SetValue(null, home);
                    engine.GetMethod("Initialize", Type.EmptyTypes).Invoke(null, null);
                    Environment.SetEnvironmentVariable(LibraryInUse, library);
                    engine.GetMethod("BeginAllowThreads").Invoke(null, null);
                }
                using (takeLock())
                {
                    engine.GetMethod("Exec").Invoke(null, new object[] { setUp, null, null });
                    bridge = py.GetMethod("Import").Invoke(null, new object[] { Bridge });
                }
            }
            catch (TargetInvocationException error)
            {
                throw new HeadwiseException(
                    $"Python did not start: {error.GetBaseException().Message} "
                    + "A player needs its API Compatibility Level set to .NET Framework.", error.InnerException);
            }
        }

        /// <summary>Calls a function of the bridge, which takes text and returns None or what went wrong.</summary>
        public void Call(string function, params string[] arguments)
        {
            using (takeLock())
            {
                var values = Array.CreateInstance(objects, arguments.Length);
                for (int i = 0; i < arguments.Length; i++)
                    values.SetValue(Activator.CreateInstance(text, arguments[i]), i);
                using var result = (IDisposable)invokeMethod.Invoke(bridge, new object[] { function, values });
                foreach (IDisposable value in values) value.Dispose();
                string answer = result.ToString();
                if (answer != "None") throw new HeadwiseException("Python: " + answer);
            }
        }

        /// <summary>Asks that Python where its parts are, a line for each.</summary>
        static string[] Probe(string executable)
        {
            var command = new ProcessStartInfo(executable, "-X utf8 -m " + Embedding)
            {
                UseShellExecute = false, CreateNoWindow = true,
                RedirectStandardOutput = true, RedirectStandardError = true, StandardOutputEncoding = Encoding.UTF8,
            };
            const string Advice = "Give the full path of a Python that has this release of headwise, and pythonnet.";
            try
            {
                using Process process = Process.Start(command);
                var output = process.StandardOutput.ReadToEndAsync();
                var complaint = process.StandardError.ReadToEndAsync();
                if (!process.WaitForExit(ProbeMilliseconds))
                {
                    process.Kill();
                    throw new HeadwiseException($"'{executable}' did not answer. {Advice}");
                }
                string[] lines = output.Result.Trim().Split('\n').Select(line => line.Trim()).ToArray();
                if (process.ExitCode == 0 && lines.Length >= 4) return lines.Skip(lines.Length - 4).ToArray();
                throw new HeadwiseException($"'{executable}' said: {complaint.Result.Trim()}\n{Advice}");
            }
            catch (Exception error) when (error is Win32Exception || error is InvalidOperationException)
            {
                throw new HeadwiseException($"'{executable}' cannot be run. {Advice}", error);
            }
        }

        static HeadwiseException AnotherPython(string which) =>
            new HeadwiseException($"this process already runs another Python ({which}). Restart it to change.");
    }
}
