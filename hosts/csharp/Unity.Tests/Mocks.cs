// The little of Unity that the importer uses. Unity itself can't be run here.
#pragma warning disable CA1822, IDE0060 // They have Unity's signatures.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class ScriptableObject
    {
        public string name { get; set; }

        public static T CreateInstance<T>() where T : new() => new();
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeFieldAttribute : Attribute { }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class HideInInspectorAttribute : Attribute { }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }
}

namespace UnityEditor.AssetImporters
{
    [AttributeUsage(AttributeTargets.Class)]
    public sealed class ScriptedImporterAttribute : Attribute
    {
        public ScriptedImporterAttribute(int version, string[] exts) { }
    }

    public abstract class ScriptedImporter
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    public sealed class AssetImportContext
    {
        public string assetPath { get; set; }
        public object mainObject { get; private set; }
        public List<string> Dependencies { get; } = new();
        public List<string> Errors { get; } = new();
        public List<string> Warnings { get; } = new();

        public void DependsOnSourceAsset(string path) => Dependencies.Add(path);
        public void LogImportError(string msg) => Errors.Add(msg);
        public void LogImportWarning(string msg) => Warnings.Add(msg);
        public void AddObjectToAsset(string identifier, object obj) { }
        public void SetMainObject(object obj) => mainObject = obj;
    }
}
