//! What a rewrite must know of a module before it starts.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use wasmparser::{
    Element, ElementItems, ElementKind, FuncType, KnownCustom, Name, Operator, Parser, Payload, TypeRef,
};

#[derive(Default)]
pub struct Outline<'a> {
    pub types: Vec<FuncType>,
    /// The names of the imported functions, which have the first indices.
    pub imports: Vec<&'a str>,
    /// The index of each function's type.
    pub functions: Vec<u32>,
    /// By the function's index. They hold no hashes, so they outlast a build.
    pub names: BTreeMap<u32, String>,
    /// The function in each slot.
    pub table: BTreeMap<u32, u32>,
}

impl<'a> Outline<'a> {
    pub fn of(module: &'a [u8]) -> Result<Self> {
        let mut outline = Self::default();
        for payload in Parser::new(0).parse_all(module) {
            outline.read(payload?)?;
        }
        Ok(outline)
    }

    pub fn type_of(&self, function: u32) -> Option<&FuncType> {
        self.types.get(*self.functions.get(function as usize)? as usize)
    }

    fn read(&mut self, payload: Payload<'a>) -> Result<()> {
        match payload {
            Payload::TypeSection(types) => {
                self.types = types.into_iter_err_on_gc_types().collect::<Result<_, _>>()?;
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    let TypeRef::Func(ty) = import.ty else {
                        bail!("the import {} is no function", import.name)
                    };
                    self.imports.push(import.name);
                    self.functions.push(ty);
                }
            }
            Payload::FunctionSection(types) => {
                self.functions.extend(types.into_iter().collect::<Result<Vec<_>, _>>()?);
            }
            Payload::ElementSection(elements) => {
                elements.into_iter().try_for_each(|it| self.fill_table(it?))?
            }
            Payload::CustomSection(section) => {
                if let KnownCustom::Name(parts) = section.as_known() {
                    parts.into_iter().try_for_each(|part| self.read_names(part?))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn fill_table(&mut self, element: Element) -> Result<()> {
        let (ElementKind::Active { table_index: None, offset_expr }, ElementItems::Functions(functions)) =
            (element.kind, element.items)
        else {
            bail!("the table is not filled with a plain list of functions");
        };
        let offset: Vec<_> = offset_expr.get_operators_reader().into_iter().collect::<Result<_, _>>()?;
        let [Operator::I32Const { value }, Operator::End] = *offset else {
            bail!("the table is not filled from a fixed slot");
        };
        for (slot, function) in (u32::try_from(value)?..).zip(functions) {
            self.table.insert(slot, function?);
        }
        Ok(())
    }

    fn read_names(&mut self, part: Name) -> Result<()> {
        let Name::Function(namings) = part else { return Ok(()) };
        for naming in namings {
            let naming = naming?;
            self.names.insert(naming.index, format!("{:#}", rustc_demangle::demangle(naming.name)));
        }
        Ok(())
    }
}
