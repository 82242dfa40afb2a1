using System;
using System.Globalization;
using System.IO;
using System.Linq;
using UnityEngine;

namespace Headwise.Samples
{
    /// <summary>
    /// Runs a task on the tracker's rows, and records it. Whatever has happened is on disk within 0.1 s.
    /// </summary>
    public abstract class TaskScene : SampleScene
    {
        [Tooltip("Count people from 1. The number decides the order of conditions."), Min(1)]
        public int participant = 1;

        [Tooltip("Change it to give the same participant another order of trials.")]
        public int seed;

        [Tooltip("A relative folder lies in Application.persistentDataPath. The log shows the full path.")]
        public string folder = "headwise";

        readonly Observer observer = new Observer();
        Caption prompt;
        Answer answer;
        string trialName, unsaved = "";
        bool hasHeader;
        double firstTime = double.NaN, time, trialTime;

        public HeadTask Task { get; private set; }
        public HeadwiseRecorder Recorder { get; private set; }

        /// <summary>The start of the files' names.</summary>
        protected abstract string Name { get; }

        /// <summary>Objects whose fields are saved beside the recording.</summary>
        protected abstract object[] Settings { get; }

        protected abstract HeadTask Create(Notes notes);
        protected abstract void DrawTask();

        protected override void Build()
        {
            prompt = Stage.Text("Prompt", 1.6, Color.white);
            prompt.Show(default);
            Recorder = gameObject.AddComponent<HeadwiseRecorder>();
            (Recorder.tracker, Recorder.recordOnEnable, Recorder.folder) = (Tracker, false, folder);
            (Recorder.fileName, Recorder.participant) = (Name, FormattableString.Invariant($"p{participant:00}"));
            (Recorder.Settings["task"], Recorder.Settings["seed"]) = (Name, seed);
            foreach (object group in Settings)
                foreach (var field in group.GetType().GetFields())
                    Recorder.Settings[field.Name] = field.GetValue(group);
            try
            {
                Task = Create(Recorder.Notes);
            }
            catch (HeadwiseException error)
            {
                Debug.LogError($"{GetType().Name} cannot run: {error.Message}", this);
                prompt.Text = "The task's settings are wrong: see the log.";
                return;
            }
            Task.BlockStarted += Centre;
            Task.TrialFinished += WriteTrial;
            Tracker.Events.Sampled += Follow;
            Recorder.StartRecording();
        }

        protected override void Draw(Controls controls)
        {
            if (Task == null) return;
            if (controls.Pressed(Control.AnswerLeft)) answer = Answer.Left;
            if (controls.Pressed(Control.AnswerRight)) answer = Answer.Right;
            // Nobody is there to press a key in a replay.
            if (controls.Pressed(Control.Confirm) || (Task.IsWaiting && Tracker.Source is ReplaySource))
                answer = Answer.Confirm;
            if (Task.IsDone) Recorder.StopRecording();
            prompt.Text = Task.IsDone || Recorder.IsRecording ? Task.Prompt ?? ""
                : "Nothing is being recorded, so the task has stopped: see the log.";
            DrawTask();
        }

        protected override void OnDestroy()
        {
            if (Task != null) Tracker.Events.Sampled -= Follow;
            SaveTrials();
            if (Recorder != null) Destroy(Recorder);
            base.OnDestroy();
        }

        void Follow(in Row row, in HeadSample sample)
        {
            if (!Recorder.IsRecording) return;
            if (double.IsNaN(firstTime)) firstTime = row.Time;
            if (!enabled || !(observer.Observe(row, sample, Viewpoint) is Moment now)) return;
            (now.Answer, answer) = (answer, Answer.None);
            time = row.Time - firstTime;
            Task.Step(now);
            if (Recorder.Notes.Trial != trialName) (trialName, trialTime) = (Recorder.Notes.Trial, time);
        }

        /// <summary>A line for each trial, as a BIDS events file beside the recording.</summary>
        void WriteTrial((string name, object value)[] trial)
        {
            trial = trial.Prepend(("duration", time - trialTime)).Prepend(("onset", trialTime)).ToArray();
            if (!hasHeader) unsaved = string.Join("\t", trial.Select(cell => cell.name)) + "\n";
            hasHeader = true;
            unsaved += string.Join("\t", trial.Select(cell => Text(cell.value))) + "\n";
            SaveTrials();
        }

        /// <summary>On Windows, a spreadsheet that has the table open locks it. The lines then wait.</summary>
        void SaveTrials()
        {
            if (unsaved == "") return;
            string path = Path.ChangeExtension(Recorder.FilePath, null) + "_trials.tsv";
            try
            {
                File.AppendAllText(path, unsaved);
                unsaved = "";
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
            {
                Debug.LogError($"{path} cannot be written: {error.Message}\nThese lines wait for it:\n{unsaved}", this);
            }
        }

        static string Text(object value) => value switch
        {
            null => "n/a",
            bool truth => truth ? "1" : "0",
            double number => number.ToString("0.######", CultureInfo.InvariantCulture),
            _ => Convert.ToString(value, CultureInfo.InvariantCulture),
        };
    }
}
